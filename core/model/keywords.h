// Matches a query's words against the texts of one type. Words with one stem, by Snowball's English stemmer,
// count as one term.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/hash_index.h"
#include "core/model/word_index.h"

namespace carl {

class Keywords {
 public:
  /// Some entries of a WordIndex.
  struct Entries {
    Index first = 0;
    Index count = 0;
  };
  /// One word of the index.
  struct Spelling {
    Entries texts, names;
    Index term = 0;
  };
  struct Term {
    std::span<const Spelling> spellings;
    std::int32_t first_spelling = 0;  ///< the number of that
    float idf = 0;
    float weight = 0;                 ///< the idf, raised for a term that the query repeats
    const Spelling* typed = nullptr;  ///< the query's own, if some text or name has it
  };
  /// What one word of a query counts for. A term may come many times.
  struct Count {
    std::int32_t term = 0;
    std::int32_t spelling = -1;
    float weight = 0;
    auto operator<=>(const Count&) const = default;
  };
  using Counts = std::vector<Count>;

  /// All that follows from a type's word indexes.
  struct Weights {
    static constexpr float kImpactUnit = 0x1p-14F;
    struct Stem {
      std::int32_t first_spelling = 0;
      std::int32_t spellings = 0;
      float idf = 0;
    };

    Weights() = default;
    Weights(const TextIndex& index, Index rows);
    void archive(ArrayArchive& archive);

    Checked<Spelling> spellings;  ///< those of a term stand together
    Checked<Stem> terms;          ///< the rarest first
    CheckedLists<char> words;     ///< by spelling
    CheckedLists<char> stems;     ///< by term
    HashIndex of_word, of_stem;
    /// BM25's factor for each entry of an index. Where a row has several spellings of a term, the first has
    /// the factor for them all, and the others have 0.
    Checked<std::uint16_t> text_impacts, name_impacts;
    // By row.
    Checked<float> log_lengths;
    Checked<float> name_sizes;  ///< the summed idf of the terms
  };

  /// The row of each entry of the two indexes.
  struct Postings {
    Checked<Row> texts, names;
  };

  Keywords(Weights weights, Postings postings)
      : weights_(std::move(weights)), postings_(std::move(postings)) {}

  /// Adds the words whose stem some text or name has.
  void count(std::span<const std::string> words, float weight, Counts& counts) const;
  /// The rarest first.
  [[nodiscard]] std::vector<Term> terms(Counts counts) const;
  /// For one of the term's spellings.
  [[nodiscard]] std::string_view word(const Term& term, const Spelling& spelling) const;
  /// Whether a row's text or name has it.
  [[nodiscard]] bool has(Row row, const Spelling& spelling) const;

  /// What find_scores gives a row for the term, at a weight of 1.
  [[nodiscard]] float impact(Row row, const Term& term) const;
  /// Whether the names are long enough to tell their subjects, as the titles of papers are.
  [[nodiscard]] bool has_titles() const;

  /// Sets a score for every row: BM25 over the texts, plus a little of that over the names. In a large model
  /// it leaves out a long query's commonest words, which would take most of the time and change little.
  void find_scores(std::span<const Term> terms, std::span<float> scores) const;

  // Each of these two sets a value for every row, in `zeros`.

  /// The share of the terms, by idf, that a row's text or name has. Here and in the next, a term counts for
  /// less in a spelling other than the query's.
  void find_coverage(std::span<const Term> terms, std::span<float> zeros) const;
  /// The Jaccard index, by idf, of the terms and those of a row's name: 1 for a title that is typed whole.
  void find_name_likeness(std::span<const Term> terms, std::span<float> zeros) const;

  /// The logarithm of 1 + the number of words in a row's text.
  [[nodiscard]] float log_length(Row row) const { return weights_.log_lengths[row]; }

 private:
  [[nodiscard]] std::span<const Row> in_texts(const Spelling& spelling) const;
  [[nodiscard]] std::span<const Row> in_names(const Spelling& spelling) const;

  Weights weights_;
  Postings postings_;
};

/// Whether the query spells it as a stop word.
bool is_stop_term(const Keywords& keywords, const Keywords::Term& term);

/// BM25's, for a term that so many of the rows have.
float idf_of(Index having, Index rows);

}  // namespace carl
