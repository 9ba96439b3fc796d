// Short lists of words, which are written as one text with a space before and after each.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

namespace carl {

inline bool is_listed(const std::string& word, std::string_view list) {
  return list.find(' ' + word + ' ') != std::string_view::npos;
}

inline bool any_is_listed(std::span<const std::string> words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_listed(word, list); });
}

}  // namespace carl
