#include "core/read/tables/edge_shapes.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <tuple>

#include "core/text/strings.h"

namespace carl::tables {
namespace {

using SampleRow = std::vector<std::string>;

std::set<std::string_view> distinct_cells(const std::vector<SampleRow>& rows, std::size_t column) {
  std::set<std::string_view> cells;
  for (const SampleRow& row : rows) cells.insert(row[column]);
  cells.erase("");
  return cells;
}

/// For a cell that may be written as 0, 0.0 or 1.000e+00.
bool equals(const std::string& cell, double number) {
  char* end = nullptr;
  return std::strtod(cell.c_str(), &end) == number && end != cell.c_str() && *end == '\0';
}

}  // namespace

bool EdgeSample::holds_values(std::size_t column) const {
  return std::ranges::all_of(rows_, [&](const SampleRow& row) {
    const std::string& cell = row[column];
    const bool has_digit = cell.find_first_of("0123456789") < 2;
    return cell.empty() || cell.starts_with('{') ||
           (has_digit && cell.find_first_not_of("0123456789.,+-eE:/ TZ") == std::string::npos &&
            cell[0] < 'A');
  });
}

bool EdgeSample::holds_weight_attributes(std::size_t column) const {
  return std::ranges::any_of(rows_, [&](const SampleRow& row) {
    return row[column].starts_with('{') && row[column].find("'weight':") != std::string::npos;
  });
}

std::size_t EdgeSample::count_distinct(std::size_t column) const {
  return distinct_cells(rows_, column).size();
}

double EdgeSample::overlap(std::size_t column, std::size_t other) const {
  const std::set<std::string_view> ours = distinct_cells(rows_, column);
  const std::set<std::string_view> theirs = distinct_cells(rows_, other);
  const auto shared =
      std::ranges::count_if(ours, [&](std::string_view cell) { return theirs.contains(cell); });
  return ours.empty() ? 0 : static_cast<double>(shared) / std::ssize(ours);
}

bool EdgeSample::stands_out(const std::string& cell, std::size_t column) const {
  const auto manner = [](const std::string& text) {
    return std::tuple(text.find_first_of("0123456789") != std::string::npos,
                      text.find(' ') != std::string::npos,
                      std::isupper(static_cast<unsigned char>(text[0])) != 0);
  };
  return rows_.size() > 1 && std::ranges::none_of(rows_, [&](const SampleRow& row) {
           return manner(row[column]) == manner(cell);
         });
}

bool EdgeSample::starts_with_row_numbers() const {
  constexpr std::size_t kFewestRows = 4;
  const auto has_its_number = [&](std::size_t row) { return rows_[row][0] == std::to_string(row); };
  return rows_.size() >= kFewestRows &&
         std::ranges::all_of(std::views::iota(std::size_t{0}, rows_.size()), has_its_number);
}

bool EdgeSample::is_matrix(std::size_t first_column) const {
  // Two ends, and a few values such as a weight and a time.
  constexpr std::size_t kWidestList = 8;
  constexpr std::size_t kWidestUsualList = 4;
  if (width() < first_column + 2) return false;
  const std::size_t columns = width() - first_column;
  const auto all_columns = std::views::iota(first_column, width());
  if (!std::ranges::all_of(all_columns, [&](std::size_t column) { return holds_values(column); }))
    return false;
  if (first_column > 0 && !holds_values(0)) return true;  // its rows have labels
  if (columns < 3 || rows_.size() < 2) return false;
  const auto is_flag = [](const std::string& cell) { return equals(cell, 0) || equals(cell, 1); };
  const auto has_flags = [&](const SampleRow& row) {
    return std::ranges::all_of(row | std::views::drop(first_column), is_flag);
  };
  if (columns > kWidestList || (rows_.size() > 2 && std::ranges::all_of(rows_, has_flags))) return true;
  if (rows_.size() != columns) return false;
  const auto is_zero_on_diagonal = [&](std::size_t column) {
    return equals(rows_[column - first_column][column], 0);
  };
  return columns > kWidestUsualList || std::ranges::all_of(all_columns, is_zero_on_diagonal);
}

}  // namespace carl::tables
