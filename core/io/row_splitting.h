// From the text of a table's row to its cells.
#pragma once

#include <string>
#include <vector>

#include "core/io/text_file.h"

namespace carl {

inline constexpr std::size_t kMaxColumns = 16'384;
/// As a separator, this stands for two colons, which MovieLens uses.
inline constexpr char kTwoColons = ':';

/// How a file writes a quote inside a cell. A row that follows the CSV standard reads alike under the first
/// two.
enum class Quoting {
  standard,   ///< twice; a stray one is an ordinary character
  undoubled,  ///< once, so that a cell ends at a separator after an even count of quotes
  none,       ///< a quote means nothing
};

struct SplitRow {
  std::vector<std::string> cells;  ///< none if a quote is left open
  Index more_lines = 0;            ///< after the first
  bool is_strained = false;        ///< whether a writer with this quoting would have written it otherwise
};

/// Trims the text. Keeps one cell more than the limit, to show that it was passed.
void add_cell(std::vector<std::string>& cells, std::string_view text);

/// For a line that has no quotes to honour. A space as the separator stands for any run of blanks.
void split_plain_line(std::string_view line, char separator, std::vector<std::string>& cells);

/// The cells of one line; none if it leaves a quote open.
std::vector<std::string> split_line(std::string_view line, char separator);

/// The row may go on in the lines that start `offset` bytes into the file. They are only looked at.
SplitRow split_row(const std::string& first_line, char separator, Quoting quoting, TextFile& file,
                   std::size_t offset);

}  // namespace carl
