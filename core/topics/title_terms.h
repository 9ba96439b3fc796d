// The words and two-word phrases that tell one group of titles from the rest, in any language.
#pragma once

#include <map>
#include <string>

#include "sampler/ragged.h"

namespace carl {

class TitleTerms {
 public:
  /// `topics` sorts the titles into any small groups of like ones, which shows what words have a topic at
  /// all.
  TitleTerms(std::span<const std::string_view> titles, std::span<const int> topics);

  /// At most `count` terms that are common in these titles and less so in the others, best first and spelt as
  /// the titles spell them. No two share a word.
  [[nodiscard]] std::vector<std::string> best(std::span<const Index> titles, Index count) const;

 private:
  static constexpr std::int32_t kNone = -1;

  struct Term {
    std::string key;  ///< folded
    std::string spelling;
    std::int32_t first = kNone;  ///< a phrase's two words
    std::int32_t second = kNone;
    Index titles = 0;
    Index endings = 0;  ///< the times that it ends a title or a clause
    bool topical = false;
  };

  [[nodiscard]] std::map<std::int32_t, Index> count_terms(std::span<const Index> titles) const;
  void mark_topical(std::span<const int> topics);
  /// How well it serves as a label; zero if not at all.
  [[nodiscard]] double weight(const Term& term) const;
  [[nodiscard]] bool overlap(std::int32_t a, std::int32_t b) const;

  std::vector<Term> terms_;
  TokenLists terms_of_;  ///< each title's distinct terms
};

/// Whether two terms look like forms of one: they differ only in hyphens, spaces and their last few letters.
bool alike(std::string a, std::string b);

}  // namespace carl
