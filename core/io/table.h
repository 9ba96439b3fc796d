// Streams the rows of a table: a frame, or delimited text as a spreadsheet, a database or a script saves it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/bad_records.h"
#include "core/io/row_splitting.h"

namespace carl {

/// A column's name without its letter case, spacing and punctuation.
std::string loose_name(std::string_view name);

struct TableHeader {
  std::vector<std::string> names;
  char separator = '\t';  ///< a space stands for any run of spaces and tabs
  Index lines_above = 0;  ///< titles, comments and the like
  bool written = true;  ///< if not, `names` only numbers the columns, and the rows start below `lines_above`

  /// The columns of exactly this name or, with none, of this name in any case, spacing and punctuation.
  [[nodiscard]] std::vector<std::size_t> find_all(std::string_view name) const;
  /// The first of those.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
};

/// The first of the file's next 100 lines that `is_header` accepts when it is split at tabs, commas,
/// semicolons, bars or two colons, or at what a `sep=` line names. Takes nothing from the file. A frame's
/// only candidate is its columns, which count as line 1.
std::optional<TableHeader> find_header(TextFile& file,
                                       const std::function<bool(const TableHeader&)>& is_header);

/// Cells may be quoted, and may then hold separators and line breaks. The file's quoting is decided once, at
/// the first row that depends on it, as the one under which the most of the following rows fit the header.
class Table {
 public:
  /// `header` is what find_header has just given for `file`. A row with a quote that is never closed goes to
  /// `bad`. Both must outlive this.
  Table(TextFile& file, TableHeader header, BadRecords& bad);

  /// From now on, passes over the lines for which this holds.
  void skip_lines(std::function<bool(std::string_view)> is_comment) { is_comment_ = std::move(is_comment); }

  /// Moves to the next row, past empty ones, repeats of the header and closing totals; false at the end of
  /// the file. Throws InputError for a row of more than kMaxColumns cells.
  bool next();

  [[nodiscard]] const TableHeader& header() const { return header_; }
  /// The line on which the row starts.
  [[nodiscard]] Index line() const { return line_; }
  /// The row's cells, without white space at either end. There may be more or fewer than the header has.
  [[nodiscard]] const std::vector<std::string>& cells() const { return cells_; }
  /// Empty for no column, and for one that the row does not reach.
  [[nodiscard]] std::string_view cell(std::optional<std::size_t> column) const;
  /// For a row that is wider or narrower than the header, the cause to report. Empty cells beyond the last
  /// named column make no row wider.
  [[nodiscard]] std::optional<std::string> misfit() const;

 private:
  bool next_of_frame(const Frame& frame);
  bool is_at_end();
  void leave_out_totals();
  /// False if a quote is left open.
  bool take_quoted_row(const std::string& first_line);
  [[nodiscard]] bool may_be_unquoted() const;
  Quoting best_quoting(const std::string& first_line);
  [[nodiscard]] bool fits(const std::vector<std::string>& cells) const;

  TextFile& file_;
  TableHeader header_;
  BadRecords& bad_;
  std::size_t named_;  ///< the columns up to the last that has a name
  std::function<bool(std::string_view)> is_comment_;
  std::optional<Quoting> quoting_;
  Index line_ = 0;
  std::vector<std::string> cells_;
};

}  // namespace carl
