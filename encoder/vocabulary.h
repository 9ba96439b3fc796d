#pragma once

#include <string>
#include <vector>

#include "encoder/tokeniser.h"

namespace carl {

/// The words that a model knows, the most widespread first.
struct Vocabulary {
  std::vector<std::string> words;
  std::vector<float> idf;  ///< log((1 + texts) / texts with the word)

  [[nodiscard]] Index size() const { return std::ssize(words); }

  /// At most `max_words` of the words that are in at least `min_texts` texts.
  static Vocabulary of(const Corpus& corpus, Index min_texts, Index max_words, int threads = 1);
  /// Once; a Translator is for many corpora.
  [[nodiscard]] TokenLists translate(const Corpus& corpus, int threads = 1) const;
};

/// Gives a corpus's texts in a vocabulary's numbers, without the words that it lacks.
class Translator {
 public:
  /// The vocabulary must outlive this.
  explicit Translator(const Vocabulary& vocabulary) : numbers_(places_of<std::int32_t>(vocabulary.words)) {}

  TokenLists operator()(const Corpus& corpus, int threads = 1) const;

 private:
  TextMap<std::int32_t, std::string_view> numbers_;
};

}  // namespace carl
