// One sheet of a workbook, as lines of CSV.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "kernels/error.h"
#include "kernels/view.h"

namespace carl {

/// Throws InputError above kMaxWorkbookBytes.
void check_unpacked_size(std::size_t bytes);
InputError damaged_workbook(std::string_view cause);

/// Tells by a cell's style whether its number is a date.
class NumberStyles {
 public:
  /// Before the styles that use it.
  void define_format(int number, std::string_view code);
  void add_style(int format) { date_styles_.push_back(date_formats_[format]); }
  /// A date as 2001-06-15. A whole number has no exponent, as it may be an id.
  [[nodiscard]] std::string text_of(double number, std::size_t style) const;

  bool counts_from_1904 = false;

 private:
  std::map<int, bool> date_formats_{{14, true}, {15, true}, {16, true}, {17, true}, {22, true}};
  std::vector<bool> date_styles_;
};

struct Sheet {
  /// To the last row, in a column after those that it has, counted from 1. Returns the bytes that it took.
  std::size_t add(Index column, std::string value);
  /// Starts the row of this number, or else the next. Returns the bytes that it took.
  std::size_t start_row(std::size_t number);
  /// That is not empty.
  [[nodiscard]] std::string first_row() const;

  std::string name;
  bool is_hidden = false;
  std::vector<std::pair<Index, std::string>> rows;  ///< how many cells wide each is, and its line of CSV

  Index cells = 0;
  bool is_track = false;  ///< of a conference, so that only the first cell of its header need be like others'
};

/// Those of a binary .xls file.
std::vector<Sheet> binary_sheets(std::string_view bytes);

}  // namespace carl
