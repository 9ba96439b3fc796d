#pragma once

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "core/io/strings.h"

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
