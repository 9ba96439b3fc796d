#include "core/io/plain_words.h"

#include <unicode/translit.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <utility>

#include "core/text/strings.h"

namespace carl {
namespace {

/// Accents, and the vowel points that Arabic and Hebrew may leave out. The voicing marks of kana and the
/// vowel signs of Indic scripts make other letters, and stay. Invisible characters go.
constexpr const char* kRules =
    R"(NFKD; [[:DI:][[:Mn:]&[[:sc=Zinh:][:sc=Arab:][:sc=Hebr:][:sc=Cyrl:]]]-[\u3099\u309A]] Remove; )"
    "Latin-ASCII";

std::string without_accents(std::string_view text) {
  thread_local const std::unique_ptr<icu::Transliterator> rules = [] {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<icu::Transliterator> made(
        icu::Transliterator::createInstance(kRules, UTRANS_FORWARD, status));
    if (U_FAILURE(status)) throw std::runtime_error(std::string("ICU failed: ") + u_errorName(status));
    return made;
  }();
  icu::UnicodeString letters = icu::UnicodeString::fromUTF8(text);
  rules->transliterate(letters);
  std::string bytes;
  return letters.foldCase().toUTF8String(bytes);
}

}  // namespace

std::string plain_words(std::string_view text) {
  constexpr std::string_view kWithinWords = "'\"`\\{}^~";  // O'Connor, and TeX's M{\"u}ller
  std::string plain;
  bool in_word = false;
  const auto add = [&](std::string_view letters) {
    for (const unsigned char c : letters) {
      const bool capital = c >= 'A' && c <= 'Z';
      if (capital || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c >= 0x80) {
        if (!std::exchange(in_word, true)) plain += ' ';
        plain += static_cast<char>(capital ? c - 'A' + 'a' : c);
      } else if (c == ' ' || kWithinWords.find(static_cast<char>(c)) == std::string_view::npos) {
        in_word = false;
      }
    }
  };
  // Word by word, as most words are ASCII. The rules are slow, and take quadratic time in a long word.
  constexpr std::size_t kLongestPiece = 256;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    end = begin + 1 +
          std::min(text.substr(begin + 1, kLongestPiece).find(' '),
                   std::min(kLongestPiece, text.size() - begin - 1));
    while (end < text.size() && end - begin < kLongestPiece + U8_MAX_LENGTH && U8_IS_TRAIL(text[end])) ++end;
    const std::string_view word = text.substr(begin, end - begin);
    is_ascii(word) ? add(word) : add(without_accents(word));
  }
  return plain;
}

}  // namespace carl
