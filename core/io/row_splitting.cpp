#include "core/io/row_splitting.h"

#include <algorithm>

#include "core/io/workbook.h"

namespace carl {
namespace {

using Cells = std::vector<std::string>;

/// With `"` as an ordinary character.
void split_plainly(std::string_view line, char separator, Cells& cells) {
  const std::string_view between = separator == kTwoColons ? "::" : std::string_view(&separator, 1);
  cells.clear();
  for (std::size_t begin = 0; begin <= line.size();) {
    const std::size_t end = std::min(line.find(between, begin), line.size());
    add_cell(cells, line.substr(begin, end - begin));
    begin = end + between.size();
  }
}

/// At runs of blanks. A cell may be in quotes, as R writes it, or in braces, as NetworkX writes attributes.
void split_at_blanks(std::string_view line, Cells& cells) {
  cells.clear();
  for (line = trim(line); !line.empty() && cells.size() <= kMaxColumns;) {
    const std::size_t closing = line.starts_with('"') ? line.find('"', 1) : std::string_view::npos;
    const bool quoted = closing != std::string_view::npos;
    const std::size_t blank =
        line.starts_with('{') ? line.size() : std::min(line.find_first_of(" \t"), line.size());
    const std::size_t end = quoted ? closing + 1 : blank;
    add_cell(cells, quoted ? line.substr(1, closing - 1) : line.substr(0, end));
    line = trim(line.substr(end));
  }
}

/// For writers that do not double a quote inside a cell. A cell then ends at a separator after an even count
/// of quotes.
void split_at_balanced_quotes(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  bool open = false;
  for (std::size_t begin = 0, at = 0; at <= line.size(); ++at) {
    if (at < line.size() && line[at] == '"') open = !open;
    if (at < line.size() && (open || line[at] != separator)) continue;
    const std::string_view cell = line.substr(begin, at - begin);
    const bool quoted = cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"');
    add_cell(cells, quoted ? cell.substr(1, cell.size() - 2) : cell);
    begin = at + 1;
  }
  if (open) cells.clear();
}

/// One row with quoted cells, as in RFC 4180, which is read a line at a time. Blanks around a cell do not
/// count.
class QuotedRow {
 public:
  enum class State { open, whole, broken };

  /// Unless `strict`, a quote that neither opens nor closes a cell is an ordinary character.
  QuotedRow(char separator, bool strict, Cells& cells)
      : separator_(separator), strict_(strict), cells_(cells) {
    cells.clear();
  }

  State add_line(std::string_view line) {
    if (!is_in_quotes_) begin_cell(line);
    while (true) {
      const State state = is_in_quotes_ ? read_quoted_cell(line) : read_plain_cell(line);
      if (state != State::whole) return state;
      if (line.empty()) return State::whole;
      line.remove_prefix(1);  // the separator
      begin_cell(line);
    }
  }

 private:
  [[nodiscard]] std::size_t blanks_at_start(std::string_view line) const {
    const auto is_blank = [&](char c) { return (c == ' ' || c == '\t') && c != separator_; };
    return std::ranges::find_if_not(line, is_blank) - line.begin();
  }

  // These take what they read off the line. After a whole cell, it is empty or starts with the separator.

  void begin_cell(std::string_view& line) {
    line.remove_prefix(blanks_at_start(line));
    is_in_quotes_ = line.starts_with('"');
    if (is_in_quotes_) line.remove_prefix(1);
    text_.clear();
  }

  State read_plain_cell(std::string_view& line) {
    const std::string_view cell = line.substr(0, line.find(separator_));
    if (strict_ && cell.find('"') != std::string_view::npos) return State::broken;
    add_cell(cells_, cell);
    line.remove_prefix(cell.size());
    return State::whole;
  }

  State read_quoted_cell(std::string_view& line) {
    for (std::size_t quote = line.find('"'); quote != std::string_view::npos; quote = line.find('"')) {
      text_ += line.substr(0, quote);
      line.remove_prefix(quote + 1);
      if (line.starts_with('"')) {  // two quotes stand for one
        text_ += '"';
        line.remove_prefix(1);
        continue;
      }
      const std::string_view rest = line.substr(blanks_at_start(line));
      if (rest.empty() || rest.starts_with(separator_)) {
        add_cell(cells_, text_);
        line = rest;
        return State::whole;
      }
      if (strict_) return State::broken;
      text_ += '"';
    }
    text_.append(line) += '\n';
    return State::open;
  }

  char separator_;
  bool strict_;
  Cells& cells_;
  std::string text_;  ///< of a quoted cell, so far
  bool is_in_quotes_ = false;
};

/// False if the line leaves a quote open.
bool split_leniently(std::string_view line, char separator, Cells& cells) {
  return QuotedRow(separator, false, cells).add_line(line) == QuotedRow::State::whole;
}

bool is_in_quotes(const std::string& cell) {
  return cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"');
}

}  // namespace

void add_cell(Cells& cells, std::string_view text) {
  if (cells.size() > kMaxColumns) return;
  std::string& cell = cells.emplace_back(trim(text));
  if (cell.find(kBreakInCell) != std::string::npos) std::ranges::replace(cell, kBreakInCell, '\n');
}

void split_plain_line(std::string_view line, char separator, Cells& cells) {
  if (separator == ' ') {
    split_at_blanks(line, cells);
  } else {
    split_plainly(line, separator, cells);
  }
}

Cells split_line(std::string_view line, char separator) {
  Cells cells;
  if (separator == ' ' || separator == kTwoColons) {
    split_plain_line(line, separator, cells);
  } else if (!split_leniently(line, separator, cells)) {
    cells.clear();
  }
  return cells;
}

SplitRow split_row(const std::string& first_line, char separator, Quoting quoting, TextFile& file,
                   std::size_t offset) {
  SplitRow result;
  if (quoting == Quoting::none || first_line.find('"') == std::string::npos) {
    split_plain_line(first_line, separator, result.cells);
    result.is_strained = std::ranges::any_of(result.cells, is_in_quotes);
    return result;
  }
  QuotedRow row(separator, true, result.cells);
  QuotedRow::State state = row.add_line(first_line);
  for (const std::size_t start = offset; state == QuotedRow::State::open; ++result.more_lines) {
    const auto line = offset - start > kMaxLineBytes ? std::nullopt : file.peek_line(offset);
    state = line ? row.add_line(*line) : QuotedRow::State::broken;
  }
  if (state == QuotedRow::State::whole) return result;
  if (quoting == Quoting::standard) return {split_line(first_line, separator), 0, true};
  SplitRow balanced{.is_strained = true};
  split_at_balanced_quotes(first_line, separator, balanced.cells);
  return balanced;
}

}  // namespace carl
