// Matches a query's words against the texts of one type.
#pragma once

#include "core/model/word_index.h"

namespace carl {

class Keywords {
 public:
  struct Term {
    std::string_view word;
    float idf = 0;
    float weight = 0;  ///< the idf, raised for a word that the query repeats
    std::span<const Row> texts, names;
  };

  /// A query's words, by their numbers here, each with what it counts for. A word may come many times.
  using Counts = std::vector<std::pair<std::int32_t, float>>;

  /// The index must outlive this.
  Keywords(const TextIndex& index, Index rows);

  /// Adds the words that some text or name has.
  void count(std::span<const std::string> words, float weight, Counts& counts) const;
  /// The rarest first.
  [[nodiscard]] std::vector<Term> terms(Counts counts) const;

  // Each of these gives a value for every row.

  /// BM25 over the texts, plus a little of that over the names. In a large model it leaves out a long
  /// query's commonest words, which would take most of the time and change little.
  [[nodiscard]] std::vector<float> scores(std::span<const Term> terms) const;
  /// The share of the terms, by idf, that a row's text or name has.
  [[nodiscard]] std::vector<float> coverage(std::span<const Term> terms) const;
  /// The Jaccard index, by idf, of the terms and the words of a row's name: 1 for a title that is typed
  /// whole.
  [[nodiscard]] std::vector<float> name_likeness(std::span<const Term> terms) const;

  /// The logarithm of 1 + the number of words in a row's text.
  [[nodiscard]] float log_length(Row row) const { return texts_.log_lengths[row]; }

 private:
  /// One index, with BM25's factor for each of its entries.
  struct Field {
    Field(const WordIndex& words, Index rows);

    void add(std::span<const Row> rows, float weight, std::vector<float>& scores) const;

    const WordIndex* index;
    std::vector<std::uint16_t> impacts;
    std::vector<float> log_lengths;  ///< by row
  };

  Index rows_;
  Field texts_, names_;
  std::vector<Term> terms_;  ///< of every word, the rarest first
  TextMap<std::int32_t, std::string_view> numbers_;
  std::vector<float> name_sizes_;  ///< by row, the summed idf of the words
};

}  // namespace carl
