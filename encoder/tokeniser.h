// Text to words, in any script: NFKC with case folding, then Unicode's word boundaries (UAX #29, with
// dictionaries for Chinese, Japanese and Thai). Spaces, punctuation and symbols are not words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "encoder/word_breaks.h"
#include "encoder/word_numbers.h"
#include "sampler/hash_map.h"
#include "sampler/ragged.h"

namespace carl {

/// The words of one text, in its order.
std::vector<std::string> words_of(std::string_view text);

/// Texts as lists of numbers into their own list of every distinct word.
struct Corpus {
  std::vector<std::string> words;
  TokenLists texts;

  [[nodiscard]] std::vector<std::string> words_of(Index text) const;
};

/// Takes texts one at a time and keeps only their tokens. Words are numbered in order of first appearance,
/// for any number of threads.
class CorpusBuilder {
 public:
  explicit CorpusBuilder(int threads) : threads_(threads) {}

  void add(std::string text);
  void add_all(std::span<const std::string> texts);
  Corpus finish() &&;

 private:
  struct Piece;

  [[nodiscard]] Piece tokenise(std::span<const std::string> texts) const;
  void take(std::span<const std::string> texts);

  int threads_;
  std::vector<std::string> waiting_;
  WordNumbers numbers_;
  Corpus corpus_;
};

}  // namespace carl
