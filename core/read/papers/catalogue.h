#pragma once

#include "core/read/known.h"
#include "core/read/papers/matching.h"

namespace carl {

/// The number of a distinct text that is a paper's id or a reference.
using Mention = std::int32_t;

/// Knows papers by their ids, to resolve references. A reference may come
/// before its paper, so ids and references are numbered when first seen, and resolved at the end.
class Catalogue {
 public:
  /// `known` may be null. It must outlive this.
  explicit Catalogue(KnownNodes* known) : known_(known) {}

  Mention number(const std::string& text);
  /// The paper that has this id, or kNoRow. The reference lasts until the next mention is numbered.
  Row& row_of_id(const std::string& id) { return rows_of_mentions_[number(id)]; }
  Mention mention(const std::string& reference, bool in_words);
  [[nodiscard]] Index mentions() const { return std::ssize(rows_of_mentions_); }

  /// For each mention, its row in `papers`. With a model, rows are added for what `used` mentions cite: the
  /// model's papers, and unknown ids.
  std::vector<Match> resolve(NodeSet& papers, const std::vector<bool>& used);
  /// After that, for each mention that is used and has no paper, its row among the works that this lists.
  std::vector<Row> list_outside(const std::vector<Match>& matches, const std::vector<bool>& used, int threads,
                                OutsideWorks& outside) &&;

 private:
  struct Reference {
    Mention mention = 0;
    std::string text;
    bool in_words = false;
    bool plain_id = false;
  };

  void add_known_papers(NodeSet& papers, std::vector<Match>& matches);
  /// Drops the references that need no more work, and returns those of the rest that are not plain ids.
  std::vector<std::string_view> open_references(const std::vector<Match>& matches);

  KnownNodes* known_;
  TextMap<Mention> mentions_;
  std::vector<Row> rows_of_mentions_;

  std::vector<bool> referenced_;       ///< by mention
  std::vector<Reference> references_;  ///< those whose text is needed again
};

}  // namespace carl
