#include "core/text/text_width.h"

#include "core/text/characters.h"
#include "core/text/strings.h"

namespace carl {
namespace {

int columns_of(UChar32 character) {
  if (character < 0) return 1;
  if ((U_GET_GC_MASK(character) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) return 0;
  const int kind = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
  return kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
}

/// The longest start that fits, and at least one character.
std::string_view start_within(std::string_view text, int width) {
  std::size_t size = 0;
  for_each_character(text, [&](UChar32 character, std::string_view bytes) {
    width -= columns_of(character);
    if (width >= 0 || size == 0) size += bytes.size();
  });
  return text.substr(0, size);
}

}  // namespace

int width_of(std::string_view text) {
  int width = 0;
  for_each_character(text, [&](UChar32 character, std::string_view) { width += columns_of(character); });
  return width;
}

std::string cut_to_width(std::string_view text, int width) {
  return width_of(text) <= width ? std::string(text) : std::string(trim(start_within(text, width - 1))) + "…";
}

std::vector<std::string> wrapped(std::string_view text, int width) {
  constexpr std::size_t kMostBytesPerColumn = 16;
  std::vector<std::string> lines;
  for (text = trim(text); !text.empty() || lines.empty();) {
    std::size_t size = start_within(text.substr(0, kMostBytesPerColumn * width), width).size();
    if (size < text.size()) size = std::min(size, text.rfind(' ', size));
    lines.emplace_back(trim(text.substr(0, size)));
    text = trim(text.substr(size));
  }
  return lines;
}

}  // namespace carl
