// Text to words, in any script: NFKC with case folding, then Unicode's word boundaries (UAX #29, with
// dictionaries for Chinese, Japanese and Thai). Spaces, punctuation and symbols are not words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sampler/hash_map.h"
#include "sampler/ragged.h"

namespace carl {

/// A word as the tokeniser would spell it.
std::string fold(std::string_view text);

/// The words of one text, in its order.
std::vector<std::string> words_of(std::string text);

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

  void tokenise(std::span<const std::string> texts, Piece& piece) const;
  void flush();

  int threads_;
  std::vector<std::string> waiting_;
  TextMap<std::int32_t, std::u16string> numbers_;
  Corpus corpus_;
};

}  // namespace carl
