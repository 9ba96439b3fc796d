#include "core/io/sheet.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/io/table.h"
#include "core/io/times.h"
#include "core/io/workbook.h"

namespace carl {
namespace {

/// Whether a number format shows a year or a day, outside its quotes and brackets.
bool shows_date(std::string_view code) {
  char closing = 0;
  for (const char c : code) {
    if (closing != 0) {
      if (c == closing || closing == '\\') closing = 0;
    } else if (c == '"' || c == '[' || c == '\\') {
      closing = c == '[' ? ']' : c;
    } else if (std::string_view("yYdD").find(c) != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

}  // namespace

void check_unpacked_size(std::size_t bytes) {
  if (bytes > kMaxWorkbookBytes) {
    throw InputError(fmt::format("the workbook unpacks to more than the limit of {} MB; save it as CSV",
                                 kMaxWorkbookBytes >> 20));
  }
}

InputError damaged_workbook(std::string_view cause) {
  return InputError{fmt::format("the workbook is damaged or cut short ({:.200})", cause)};
}

void NumberStyles::define_format(int number, std::string_view code) {
  date_formats_[number] = shows_date(code);
}

std::string NumberStyles::text_of(double number, std::size_t style) const {
  constexpr double kLastDay = 2958465;  // in the year 9999
  const double unix_epoch = counts_from_1904 ? 24107 : 25569;
  if (style < date_styles_.size() && date_styles_[style] && number >= 0 && number <= kLastDay)
    return date_text(number - unix_epoch);
  return number == std::floor(number) && std::abs(number) < 0x1p53 ? fmt::format("{:.0f}", number)
                                                                   : fmt::format("{}", number);
}

std::string Sheet::first_row() const {
  const auto first = std::ranges::find_if(rows, [](const auto& row) { return row.first > 0; });
  if (first == rows.end()) return {};
  return first->second.substr(0, is_track ? first->second.find(',') : std::string::npos);
}

std::size_t Sheet::add(Index column, std::string value) {
  if (column > static_cast<Index>(kMaxColumns)) throw damaged_workbook("a row has too many cells");
  if (value.empty()) return 0;
  auto& [width, line] = rows.back();
  const std::size_t before = line.size();
  std::ranges::replace_if(value, [](char c) { return c == '\n' || c == '\r'; }, kBreakInCell);
  line.append(column - std::max<Index>(width, 1), ',') += csv_cell(value);
  width = column;
  ++cells;
  return line.size() - before;
}

std::size_t Sheet::start_row(std::size_t number) {
  constexpr std::size_t kMaxRows = 1 << 20;
  if (number > kMaxRows) throw damaged_workbook("a sheet has too many rows");
  const std::size_t before = rows.size();
  rows.resize(std::max(number, before + 1));
  return (rows.size() - before) * sizeof(rows.front());
}

}  // namespace carl
