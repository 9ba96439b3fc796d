#include "core/io/plain_words.h"

#include <unicode/translit.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <utility>

#include "core/io/strings.h"

namespace carl {
namespace {

std::string without_accents(std::string_view text) {
  thread_local const std::unique_ptr<icu::Transliterator> rules = [] {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<icu::Transliterator> made(
        icu::Transliterator::createInstance("NFKD; [:Mn:] Remove; Latin-ASCII", UTRANS_FORWARD, status));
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
  // Word by word, as the rules are slow and most words are ASCII.
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    end = std::min(text.find(' ', begin + 1), text.size());
    const std::string_view word = text.substr(begin, end - begin);
    is_ascii(word) ? add(word) : add(without_accents(word));
  }
  return plain;
}

}  // namespace carl
