// Small operations on users' text.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace carl {

/// Without white space at either end.
std::string_view trim(std::string_view text);

/// With spaces for control characters, and none at either end.
std::string one_line(std::string_view text);

/// With `to` for every `from`, which is not empty.
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// Only the letters of ASCII change.
std::string in_small_letters(std::string text);

bool is_ascii(std::string_view text);

/// Whether the text is one or more ASCII digits.
bool is_number(std::string_view text);

/// The fewest bytes to insert, delete or replace to turn one into the other.
int edit_distance(std::string_view a, std::string_view b);

std::string plural_of(std::string_view noun);

/// "1 paper", "2 papers"
std::string counted(std::int64_t count, std::string_view noun);
/// "1 paper has", "2 papers have"
std::string counted(std::int64_t count, std::string_view one, std::string_view many);

/// The first few items, and then "and 3 more".
std::string some_of(std::span<const std::string> items, std::string_view separator = ", ",
                    std::size_t most = 8);

/// With spaces for the control characters that a terminal would obey, other than those in `kept`, and for
/// bytes that are not UTF-8.
std::string printable(std::string_view text, std::string_view kept = "");

/// A cell of tab-separated output. An apostrophe goes before a text that a spreadsheet would take for a
/// formula or a quoted cell.
std::string tsv_cell(std::string_view text);

/// The same for comma-separated output, in quotes only where it needs them.
std::string safe_csv_cell(std::string_view text);

/// In quotes, with its own doubled.
std::string csv_cell(std::string_view text);

/// For the content of an HTML or SVG element, or a quoted attribute.
std::string html_text(std::string_view text);

/// What R, pandas, databases and spreadsheets write in place of nothing. Where a cell could hold a name,
/// letter case counts, as Na and Nan are people.
inline constexpr auto kMissingValues = std::to_array<std::string_view>(
    {"NA",  "N/A",  "n/a", "#N/A", "NaN",   "nan",     "NaT",    "NULL",    "null",  "None",
     "\\N", "n.d.", "-",   "<NA>", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"});

}  // namespace carl
