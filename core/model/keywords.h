// Matches a query's words against the texts of one type. Words with one stem, by Snowball's English stemmer,
// count as one term.
#pragma once

#include "core/model/word_index.h"

namespace carl {

class Keywords {
 public:
  /// One word of the index.
  struct Spelling {
    std::string_view word;
    std::span<const Row> texts, names;
  };

  struct Term {
    std::span<const Spelling> spellings;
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

  /// The index must outlive this.
  Keywords(const TextIndex& index, Index rows);
  Keywords(const Keywords&) = delete;
  Keywords& operator=(const Keywords&) = delete;

  /// Adds the words whose stem some text or name has.
  void count(std::span<const std::string> words, float weight, Counts& counts) const;
  /// The rarest first.
  [[nodiscard]] std::vector<Term> terms(Counts counts) const;

  // Each of these gives a value for every row.

  /// BM25 over the texts, plus a little of that over the names. In a large model it leaves out a long
  /// query's commonest words, which would take most of the time and change little.
  [[nodiscard]] std::vector<float> scores(std::span<const Term> terms) const;
  /// The share of the terms, by idf, that a row's text or name has. Here and in the next, a term counts for
  /// less in a spelling other than the query's.
  [[nodiscard]] std::vector<float> coverage(std::span<const Term> terms) const;
  /// The Jaccard index, by idf, of the terms and those of a row's name: 1 for a title that is typed whole.
  [[nodiscard]] std::vector<float> name_likeness(std::span<const Term> terms) const;

  /// The logarithm of 1 + the number of words in a row's text.
  [[nodiscard]] float log_length(Row row) const { return texts_.log_lengths[row]; }

 private:
  using Postings = std::span<const Row> Spelling::*;

  /// One index, with BM25's factor for each of its entries. Where a row has several spellings of a term, the
  /// first has the factor for them all, and the others have 0.
  struct Field {
    Field(const WordIndex& words, Postings own, Index rows);

    /// Sets the factors of one term, and returns the number of rows that have it.
    Index weigh(std::span<const Spelling> spellings, std::vector<float>& zeros);
    /// Calls visit(row, factor) for each entry of the term.
    template <class Visit>
    void each_entry(const Term& term, const Visit& visit) const;
    [[nodiscard]] Index first_entry(const Spelling& spelling) const;

    const WordIndex* index;
    Postings postings;
    std::vector<std::uint16_t> impacts;
    std::vector<float> damping, log_lengths;  ///< by row
  };

  Index rows_;
  Field texts_, names_;
  std::vector<Spelling> spellings_;  ///< those of a term stand together
  std::vector<Term> terms_;          ///< the rarest first
  TextMap<Count, std::string_view> of_word_;
  TextMap<std::int32_t> of_stem_;
  std::vector<float> name_sizes_;  ///< by row, the summed idf of the terms
};

}  // namespace carl
