#pragma once

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/text/strings.h"

namespace carl {

/// Calls visit(character, its bytes). Bytes that are not UTF-8 come as a negative character.
template <class Visit>
void for_each_character(std::string_view text, const Visit& visit) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    UChar32 character = 0;
    U8_NEXT(bytes, end, text.size(), character);  // NOLINT(bugprone-*): ICU's macro
    visit(character, text.substr(begin, end - begin));
  }
}

/// The bytes of the first character.
inline std::string_view first_letter(std::string_view word) {
  const auto starts_letter = [](unsigned char c) { return (c & 0xC0) != 0x80; };
  return word.empty()
             ? word
             : word.substr(0, std::find_if(word.begin() + 1, word.end(), starts_letter) - word.begin());
}

/// With an ordinary space for each of another kind, such as one that allows no line break.
inline std::string with_plain_spaces(std::string_view text) {
  if (is_ascii(text)) return std::string(text);
  std::string plain;
  for_each_character(text, [&](UChar32 character, std::string_view bytes) {
    plain += character > 0 && u_charType(character) == U_SPACE_SEPARATOR ? " " : bytes;
  });
  return plain;
}

/// Whether any character passes a test such as u_islower.
inline bool has_any(std::string_view text, UBool (*test)(UChar32)) {
  bool found = false;
  for_each_character(text, [&](UChar32 character, std::string_view) { found |= test(character) != 0; });
  return found;
}

}  // namespace carl
