// Lists that are written as one text, such as a paper's references.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace carl {

inline constexpr std::size_t kMaxListItems = 1'000'000;

/// Throws InputError above kMaxListItems.
void check_list_size(std::size_t items);

/// Each item as one line. Empty ones keep their places, but an empty text has none.
std::vector<std::string> split(std::string_view text, std::string_view separator);

/// That of an HTML entity, or of a Wiley DOI (3.0.CO;2-X), separates nothing.
bool is_separating_semicolon(std::string_view text, std::size_t at);
std::vector<std::string> split_at_semicolons(std::string_view text);
bool has_semicolons(std::string_view text);

/// Split at line ends, and at the semicolons that stand outside round brackets. No entry is empty.
std::vector<std::string> split_entries(std::string_view text);

/// Split at line ends if there are any, and else at semicolons.
std::vector<std::string> split_items(std::string_view text);

}  // namespace carl
