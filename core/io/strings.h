// Small operations on users' text.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace carl {

/// Without white space at either end.
std::string_view trim(std::string_view text);

/// With spaces for control characters, and none at either end.
std::string one_line(std::string_view text);

bool is_ascii(std::string_view text);

/// For the content of an HTML or SVG element, or a quoted attribute.
std::string html_text(std::string_view text);

/// What R, pandas, databases and spreadsheets write in place of nothing. Where a cell could hold a name,
/// letter case counts, as Na and Nan are people.
inline constexpr auto kMissingValues = std::to_array<std::string_view>(
    {"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NaT", "NULL", "null", "None", "\\N", "n.d.", "-"});

}  // namespace carl
