// Lists that are written as one text, such as a paper's authors.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/read/formats/paper.h"

namespace carl {

inline constexpr std::size_t kMaxListItems = 1'000'000;

/// Throws InputError above kMaxListItems.
void check_list_size(std::size_t items);

/// Each item as one line. Empty ones keep their places, but an empty text has none.
std::vector<std::string> split(std::string_view text, std::string_view separator);

/// Split at commas, except before initials and suffixes: "Roe, J., Guy Steele, Jr." holds two names.
std::vector<std::string> split_names_at_commas(std::string_view text);

/// Those of an HTML entity, or of a Wiley DOI (3.0.CO;2-X), separate nothing.
std::vector<std::string> split_at_semicolons(std::string_view text);
bool has_semicolons(std::string_view text);

/// Split at semicolons if there are any, and else at commas.
std::vector<std::string> split_names(std::string_view text);

/// Split at line ends if there are any, and else at semicolons.
std::vector<std::string> split_items(std::string_view text);

/// Whether a text with commas is surely "Roe, Jane", or BibTeX's "van Roe, Jane Ann and Wu, Bo", as against a
/// list such as "Jane Roe, Bo Wu".
bool is_inverted(std::string_view text);

/// Pairs ids and names by their places. Either list may be the shorter, or have gaps, and so may an id be
/// empty here.
std::vector<Mention> pair_up(std::vector<std::string> ids, std::vector<std::string> names);

}  // namespace carl
