#include "core/io/row_splitting.h"

#include <csv.h>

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
    const std::size_t end =
        quoted ? closing + 1 : std::min(line.find_first_of(line.starts_with('{') ? "" : " \t"), line.size());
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

/// One row with quoted cells, read by libcsv a line at a time.
class QuotedRow {
 public:
  enum class State { open, whole, broken };

  /// Unless `strict`, a quote that neither opens nor closes a cell is an ordinary character.
  QuotedRow(char separator, bool strict, Cells& cells) : cells_(cells) {
    csv_init(&parser_, strict ? CSV_STRICT : 0);
    csv_set_delim(&parser_, separator);
    csv_set_blk_size(&parser_, std::size_t{1} << 16);
    cells.clear();
  }
  QuotedRow(const QuotedRow&) = delete;
  QuotedRow& operator=(const QuotedRow&) = delete;
  ~QuotedRow() { csv_free(&parser_); }

  State add_line(std::string_view line) {
    const auto on_cell = [](void* text, std::size_t size, void* row) {
      add_cell(static_cast<QuotedRow*>(row)->cells_, {static_cast<const char*>(text), size});
    };
    const auto on_end = [](int /*byte*/, void* row) { static_cast<QuotedRow*>(row)->whole_ = true; };
    for (const std::string_view bytes : {line, std::string_view("\n")}) {
      csv_parse(&parser_, bytes.data(), bytes.size(), on_cell, on_end, this);
      if (csv_error(&parser_) != CSV_SUCCESS) return State::broken;
    }
    return whole_ ? State::whole : State::open;
  }

 private:
  csv_parser parser_{};
  Cells& cells_;
  bool whole_ = false;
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
  if (separator == ' ') return split_at_blanks(line, cells);
  split_plainly(line, separator, cells);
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
