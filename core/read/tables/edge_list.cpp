#include "core/read/tables/edge_list.h"

#include <algorithm>
#include <span>

#include "core/text/frame.h"
#include "sampler/schema.h"

namespace carl::tables {
namespace {

using RowCells = std::vector<std::string>;

char separator_of(std::string_view line) {
  const std::string_view ids = line.substr(0, line.find('{'));  // NetworkX's attributes may hold anything
  for (const char separator : {'\t', kTwoColons, ',', ';', '|'}) {
    if (split_line(trim(ids), separator).size() > 1) return separator;
  }
  return ' ';
}

/// With one 0 for each run of digits.
std::string shape_of(std::string id) {
  std::ranges::replace_if(id, [](char c) { return c >= '0' && c <= '9'; }, '0');
  id.erase(std::ranges::unique(id, [](char a, char b) { return a == '0' && b == '0'; }).begin(), id.end());
  return id;
}

/// An id is a number, or has the shape of one in a later row.
bool is_like_later_ids(const std::string& id, std::span<const RowCells> later) {
  const std::string shape = shape_of(id);
  return is_number(id) || std::ranges::any_of(later, [&](const RowCells& row) {
           return row.size() > 1 && (shape_of(row[0]) == shape || shape_of(row[1]) == shape);
         });
}

bool is_like_later_rows(const RowCells& first, std::span<const RowCells> later) {
  if (is_like_later_ids(first[0], later) || is_like_later_ids(first[1], later)) return true;
  // A triple's relation or its tail comes again.
  const auto is_in_first = [&](const std::string& cell) {
    return !cell.empty() && std::ranges::count(first, cell) > 0;
  };
  const auto shares_a_cell = [&](const RowCells& row) { return std::ranges::any_of(row, is_in_first); };
  return first.size() == 3 && std::ranges::any_of(later, shares_a_cell);
}

/// Finds whether the first row is an edge like the later ones.
void compare_with_later_rows(FirstRows& found) {
  std::vector<RowCells>& later = found.later;
  // A title or a count of nodes above the rows is no edge either.
  const bool as_wide = later.empty() || later.front().size() == found.first.size();
  const auto has_number = [](const RowCells& row) {
    return row.size() > 1 && (is_number(row[0]) || is_number(row[1]));
  };
  found.only_later_are_numbers =
      !later.empty() && !has_number(found.first) && std::ranges::all_of(later, has_number);
  std::erase(later, found.first);
  std::erase_if(later, [&](const RowCells& row) { return row.size() < found.first.size(); });
  found.first_is_edge = as_wide && is_like_later_rows(found.first, later);
}

}  // namespace

bool is_comment(std::string_view line) {
  return trim(line).starts_with('#') || trim(line).starts_with('%');
}

TableHeader numbered_header(std::size_t columns) {
  TableHeader header{.written = false};
  for (std::size_t column = 1; column <= columns; ++column) header.names.push_back(std::to_string(column));
  return header;
}

std::optional<FirstRows> look_at_first_rows(TextFile& file, Index title_lines) {
  constexpr std::size_t kHeadBytes = std::size_t{1} << 18;
  FirstRows found{{.written = false}};
  std::string comment;
  std::vector<std::string> titles;
  for (std::size_t offset = 0; offset < kHeadBytes;) {
    const auto line = file.peek_line(offset);
    if (!line) break;
    const bool is_row = line->find_first_not_of(" \t,;|") != std::string_view::npos && !is_comment(*line);
    if (!found.first.empty()) {
      if (is_row) found.later.push_back(split_line(*line, found.bare.separator));
    } else if (is_row && found.bare.lines_above < title_lines) {
      ++found.bare.lines_above;
      titles.emplace_back(*line);
    } else if (is_row) {
      found.bare.separator = separator_of(*line);
      found.first = split_line(*line, found.bare.separator);
      if (found.first.size() < 2) return {};
    } else {
      ++found.bare.lines_above;
      if (is_comment(*line)) comment = trim(*line).substr(1);
    }
  }
  const auto is_full = [&](const std::string& title) {
    const RowCells cells = split_line(title, found.bare.separator);
    return cells.size() >= found.first.size() && std::ranges::count(cells, "") == 0;
  };
  if (found.first.empty() || std::ranges::any_of(titles, is_full)) return {};
  found.bare.names = numbered_header(found.first.size()).names;
  found.comment = split_line(comment, separator_of(comment));
  compare_with_later_rows(found);
  return found;
}

std::optional<TableHeader> header_by_places(TextFile& file) {
  if (file.frame() != nullptr) return numbered_header(file.frame()->columns.size());
  const std::optional<FirstRows> rows = look_at_first_rows(file);
  if (!rows) return {};
  const TableHeader first{rows->first};
  const bool is_named = (first.find("from") && first.find("to")) ||
                        (first.find("source") && first.find("target")) || same_name(rows->first[0], "id") ||
                        rows->first[0].empty();
  TableHeader header = rows->bare;
  header.lines_above += is_named || rows->only_later_are_numbers ? 1 : 0;
  return header;
}

}  // namespace carl::tables
