#include "encoder/tokeniser.h"

#include <algorithm>
#include <utility>
#include "sampler/parallel.h"

namespace carl {
namespace {

constexpr Index kTextsPerPiece = 128;
constexpr Index kTextsPerFlush = 128 * kTextsPerPiece;
constexpr std::int32_t kNewWord = WordNumbers::kAbsent;

/// WordNumbers reads past the end of a short word.
void pad(Ragged<char>& words) {
  words.values.resize(words.values.size() + WordNumbers::kShortBytes);
}

}  // namespace

/// What one thread makes of a few texts. It only reads the dictionary, and leaves new words to the caller.
struct CorpusBuilder::Piece {
  TokenLists texts;
  Ragged<char> new_words;  ///< one for each kNewWord, in order
};

CorpusBuilder::Piece CorpusBuilder::tokenise(std::span<const std::string> texts) const {
  Piece piece;
  Ragged<char> words;
  for (const std::string& text : texts) {
    words.clear();
    find_words(text, words);
    pad(words);
    std::vector<std::int32_t>& tokens = piece.texts.values;
    const std::size_t first = tokens.size();
    tokens.resize(first + words.size());
    // In a loop of their own, the look-ups wait for memory together.
    for (Index i = 0; i < words.size(); ++i) tokens[first + i] = numbers_.find(words[i]);
    for (Index i = 0; i < words.size(); ++i) {
      if (tokens[first + i] == kNewWord) piece.new_words.add(words[i]);
    }
    piece.texts.end_list();
  }
  pad(piece.new_words);
  return piece;
}

void CorpusBuilder::take(std::span<const std::string> texts) {
  std::vector<Piece> pieces(divide_up(std::ssize(texts), kTextsPerPiece));
  parallel_for(std::ssize(texts), kTextsPerPiece, threads_, [&](Index begin, Index end) {
    pieces[begin / kTextsPerPiece] = tokenise(texts.subspan(begin, end - begin));
  });
  std::vector<TokenLists> numbered;
  for (Piece& piece : pieces) {
    auto token = piece.texts.values.begin();
    for (Index i = 0; i < piece.new_words.size(); ++i) {
      const std::span<const char> word = piece.new_words[i];
      token = std::find(token, piece.texts.values.end(), kNewWord);
      *token = numbers_.find(word);
      if (*token != kNewWord) continue;
      *token = static_cast<std::int32_t>(corpus_.words.size());
      numbers_.add(word, *token);
      corpus_.words.emplace_back(word.begin(), word.end());
    }
    numbered.push_back(std::move(piece.texts));
  }
  corpus_.texts.add_all(numbered, threads_);
}

void CorpusBuilder::add(std::string text) {
  waiting_.push_back(std::move(text));
  if (std::ssize(waiting_) == kTextsPerFlush) take(std::exchange(waiting_, {}));
}

void CorpusBuilder::add_all(std::span<const std::string> texts) {
  constexpr std::size_t kBytesPerWord = 4;
  take(std::exchange(waiting_, {}));
  std::size_t bytes = 0;
  for (const std::string& text : texts) bytes += text.size();
  reserve_huge(corpus_.texts.values, corpus_.texts.values.size() + bytes / kBytesPerWord);
  for (Index first = 0; first < std::ssize(texts); first += kTextsPerFlush)
    take(texts.subspan(first, std::min(kTextsPerFlush, std::ssize(texts) - first)));
}

Corpus CorpusBuilder::finish() && {
  take(waiting_);
  return std::move(corpus_);
}

std::vector<std::string> Corpus::words_of(Index text) const {
  std::vector<std::string> spelt;
  for (const std::int32_t word : texts[text]) spelt.push_back(words[word]);
  return spelt;
}

std::vector<std::string> words_of(std::string_view text) {
  Ragged<char> words;
  find_words(text, words);
  std::vector<std::string> spelt;
  spelt.reserve(words.size());
  for (Index i = 0; i < words.size(); ++i) spelt.emplace_back(words[i].begin(), words[i].end());
  return spelt;
}

}  // namespace carl
