#include "encoder/tokeniser.h"

#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>

#include <algorithm>
#include <memory>

#include "sampler/parallel.h"

#include "encoder/normalise.h"
#include "kernels/huge_pages.h"

namespace carl {
namespace {

constexpr Index kTextsPerPiece = 128;
constexpr Index kTextsPerFlush = 32 * kTextsPerPiece;
constexpr std::int32_t kNewWord = -1;

icu::UnicodeString fold_to_utf16(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* folding = icu::Normalizer2::getNFKCCasefoldInstance(status);
  require_icu(status);
  return normalised(*folding, icu::UnicodeString::fromUTF8(text));
}

std::string to_utf8(const icu::UnicodeString& text) {
  std::string bytes;
  text.toUTF8String(bytes);
  return bytes;
}

}  // namespace

std::string fold(std::string_view text) {
  if (std::ranges::any_of(text, [](unsigned char c) { return c >= 0x80; }))
    return to_utf8(fold_to_utf16(text));
  std::string folded(text);
  for (char& c : folded) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return folded;
}

/// What one thread makes of a few texts. It only reads the dictionary, and leaves new words to the caller.
struct CorpusBuilder::Piece {
  TokenLists texts;
  std::vector<std::u16string> new_words;  ///< one for each kNewWord, in order
};

void CorpusBuilder::tokenise(std::span<const std::string> texts, Piece& piece) const {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
  require_icu(status);
  std::vector<std::pair<std::u16string_view, std::size_t>> words;  // with their hashes
  for (const std::string& text : texts) {
    const icu::UnicodeString folded = fold_to_utf16(text);
    breaks->setText(folded);
    words.clear();
    for (int begin = 0, end = breaks->next(); end != icu::BreakIterator::DONE;
         begin = end, end = breaks->next()) {
      if (breaks->getRuleStatus() < UBRK_WORD_NONE_LIMIT) continue;
      const std::u16string_view word(folded.getBuffer() + begin, end - begin);
      words.emplace_back(word, numbers_.hash_function()(word));
    }
    // In a loop of their own, the look-ups wait for memory together.
    for (const auto& [word, hash] : words) {
      const auto known = numbers_.find(word, hash);
      piece.texts.values.push_back(known == numbers_.end() ? kNewWord : known->second);
      if (known == numbers_.end()) piece.new_words.emplace_back(word);
    }
    piece.texts.end_list();
  }
}

void CorpusBuilder::flush() {
  std::vector<Piece> pieces(kTextsPerFlush / kTextsPerPiece);
  parallel_for(std::ssize(waiting_), kTextsPerPiece, threads_, [&](Index begin, Index end) {
    tokenise(std::span(waiting_).subspan(begin, end - begin), pieces[begin / kTextsPerPiece]);
  });
  for (Piece& piece : pieces) {
    auto word = piece.new_words.begin();
    for (std::int32_t& token : piece.texts.values) {
      if (token != kNewWord) continue;
      const auto [entry, added] = numbers_.try_emplace(*word, numbers_.size());
      if (added) corpus_.words.push_back(to_utf8({word->data(), static_cast<int>(word->size())}));
      token = entry->second;
      ++word;
    }
    for (Index i = 0; i < piece.texts.size(); ++i) corpus_.texts.add(piece.texts[i]);
  }
  waiting_.clear();
}

void CorpusBuilder::add(std::string text) {
  waiting_.push_back(std::move(text));
  if (std::ssize(waiting_) == kTextsPerFlush) flush();
}

void CorpusBuilder::add_all(std::span<const std::string> texts) {
  constexpr std::size_t kBytesPerWord = 5;
  std::size_t bytes = 0;
  for (const std::string& text : texts) bytes += text.size();
  reserve_huge(corpus_.texts.values, corpus_.texts.values.size() + bytes / kBytesPerWord);
  for (const std::string& text : texts) add(text);
}

Corpus CorpusBuilder::finish() && {
  flush();
  return std::move(corpus_);
}

std::vector<std::string> Corpus::words_of(Index text) const {
  std::vector<std::string> spelt;
  for (const std::int32_t word : texts[text]) spelt.push_back(words[word]);
  return spelt;
}

std::vector<std::string> words_of(std::string text) {
  CorpusBuilder builder(1);
  builder.add(std::move(text));
  return std::move(builder).finish().words_of(0);
}

}  // namespace carl
