#include "core/io/table.h"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/io/frame_text.h"
#include "core/io/workbook.h"
#include "encoder/tokeniser.h"
#include "sampler/interruption.h"

namespace carl {
namespace {

using Cells = std::vector<std::string>;

/// Keeps one cell more than the limit, to show that it was passed.
void add_cell(Cells& cells, std::string_view text) {
  if (cells.size() > kMaxColumns) return;
  std::string& cell = cells.emplace_back(trim(text));
  if (cell.find(kBreakInCell) != std::string::npos) std::ranges::replace(cell, kBreakInCell, '\n');
}

void check_width(const Cells& cells, const TextFile& file, Index line) {
  if (cells.size() > kMaxColumns)
    throw error_at(file.path(), line, fmt::format("a table may have {} columns at most", kMaxColumns));
}

/// With `"` as an ordinary character.
void split_plainly(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  for (std::size_t begin = 0; begin <= line.size();) {
    const std::size_t end = std::min(line.find(separator, begin), line.size());
    add_cell(cells, line.substr(begin, end - begin));
    begin = end + 1;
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

/// Up to the last that is not empty.
std::size_t filled(const Cells& cells) {
  return cells.rend() - std::ranges::find_if_not(cells.rbegin(), cells.rend(), &std::string::empty);
}

}  // namespace

std::string loose_name(std::string_view name) {
  std::string text = fold(name);
  std::erase_if(text, [](unsigned char c) { return c < 128 && std::isalnum(c) == 0; });
  return text;
}

Cells split_line(std::string_view line, char separator) {
  Cells cells;
  if (separator == ' ') {
    split_at_blanks(line, cells);
  } else if (!split_leniently(line, separator, cells)) {
    cells.clear();
  }
  return cells;
}

std::vector<std::size_t> TableHeader::find_all(std::string_view name) const {
  const std::string loose = loose_name(name);
  std::vector<std::size_t> exact;
  std::vector<std::size_t> alike;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (names[column] == name) exact.push_back(column);
    if (!loose.empty() && loose_name(names[column]) == loose) alike.push_back(column);
  }
  return exact.empty() ? alike : exact;
}

std::optional<std::size_t> TableHeader::find(std::string_view name) const {
  const std::vector<std::size_t> columns = find_all(name);
  return columns.empty() ? std::nullopt : std::optional(columns.front());
}

std::optional<TableHeader> find_header(TextFile& file,
                                       const std::function<bool(const TableHeader&)>& is_header) {
  constexpr std::size_t kHeadBytes = std::size_t{1} << 18;
  constexpr Index kHeadLines = 100;
  if (const Frame* frame = file.frame()) {
    TableHeader header;
    for (const std::string& column : frame->columns) add_cell(header.names, column);
    return !header.names.empty() && is_header(header) ? std::optional(header) : std::nullopt;
  }
  TextFile head(file.path(), file.peek(kHeadBytes).substr(0, kHeadBytes));
  head.allow_invalid_bytes();
  std::string separators = "\t,;|";
  for (auto line = head.next_line(); line && head.line() <= kHeadLines; line = head.next_line()) {
    if (line->size() == 5 && fold(*line).starts_with("sep=")) {
      separators = line->substr(4);
      continue;
    }
    std::optional<TableHeader> widest;
    for (const char separator : separators) {
      TableHeader header{split_line(*line, separator), separator, head.line() - 1};
      if (header.names.size() > (widest ? widest->names.size() : 0) && is_header(header))
        widest = std::move(header);
    }
    if (widest) return widest;
  }
  return {};
}

Table::Table(TextFile& file, TableHeader header, BadRecords& bad)
    : file_(file), header_(std::move(header)), bad_(bad), named_(filled(header_.names)) {
  for (Index line = header_.written ? 0 : 1; line <= header_.lines_above; ++line) file_.next_line();
  check_width(header_.names, file_, file_.line());
}

bool Table::next_of_frame(const Frame& frame) {
  constexpr Index kFirstLine = 2;
  for (line_ = std::max(line_ + 1, kFirstLine); line_ - kFirstLine < std::ssize(frame.rows); ++line_) {
    if (line_ % 4096 == 0) allow_interruption();
    const Value& row = frame.rows[line_ - kFirstLine];
    const auto* values = std::get_if<Value::List>(&row.held);
    if (values == nullptr) throw error_at(file_.path(), line_, "the row is not a list of values");
    check_row(row, file_.path(), line_);
    cells_.clear();
    for (const Value& value : *values) {
      std::string text = cell_text(value);
      if (text.find('\r') != std::string::npos) text = replaced(replaced(text, "\r\n", "\n"), "\r", "\n");
      add_cell(cells_, text);
    }
    if (filled(cells_) > 0 && cells_ != header_.names) return true;
  }
  return false;
}

bool Table::next() {
  if (const Frame* frame = file_.frame()) return next_of_frame(*frame);
  while (auto line = file_.next_line()) {
    line_ = file_.line();
    if (line->starts_with("\uFEFF")) line->remove_prefix(3);  // where files were joined
    if (is_comment_ && is_comment_(*line)) continue;
    if (header_.separator == ' ') {
      split_at_blanks(*line, cells_);
    } else if (line->find('"') == std::string_view::npos) {
      split_plainly(*line, header_.separator, cells_);
    } else if (!split_row(std::string(*line))) {
      bad_.add(file_.path(), line_,
               "a quote that opens a cell here does not close it; a quote inside a cell is written twice");
      continue;
    }
    check_width(cells_, file_, line_);
    if (filled(cells_) > 0 && (cells_ != header_.names || !header_.written)) return true;
  }
  return false;
}

/// Further lines are only looked at until they are known to belong to the row.
bool Table::split_row(const std::string& first_line) {
  const char separator = header_.separator;
  const bool may_be_plain = separator == '\t' || separator == '|';
  const auto is_row = [&](std::string_view line) {
    Cells cells;
    split_plainly(line, separator, cells);
    // The end of a quoted cell, and then a header's unnamed columns, would fit too.
    return fits(cells) && (filled(cells) > 1 || named_ == header_.names.size());
  };

  QuotedRow row(separator, true, cells_);
  QuotedRow::State state = row.add_line(first_line);
  // Two lines that are each a whole row are never joined.
  const bool stands_alone = may_be_plain && state == QuotedRow::State::open && is_row(first_line);
  Index more_lines = 0;
  for (std::size_t offset = 0; state == QuotedRow::State::open; ++more_lines) {
    const auto line = offset > kMaxLineBytes ? std::nullopt : file_.peek_line(offset);
    state = !line || (stands_alone && is_row(*line)) ? QuotedRow::State::broken : row.add_line(*line);
  }
  if (state == QuotedRow::State::whole && (!may_be_plain || fits(cells_))) {
    while (more_lines-- > 0) file_.next_line();
    return true;
  }
  if (may_be_plain) {
    split_plainly(first_line, separator, cells_);
    return true;
  }
  if (split_leniently(first_line, separator, cells_) && fits(cells_)) return true;
  split_at_balanced_quotes(first_line, separator, cells_);
  return fits(cells_) || split_leniently(first_line, separator, cells_);
}

bool Table::fits(const Cells& cells) const {
  return cells.size() == header_.names.size() || (cells.size() >= named_ && filled(cells) <= named_);
}

std::string_view Table::cell(std::optional<std::size_t> column) const {
  return column && *column < cells_.size() ? std::string_view(cells_[*column]) : std::string_view();
}

std::optional<std::string> Table::misfit() const {
  if (fits(cells_)) return {};
  return fmt::format("the row has {}, and the {} has {}{}", counted(std::ssize(cells_), "cell"),
                     header_.written ? "header" : "first", named_,
                     cells_.size() > named_ ? "; a cell that holds the separator must be in quotes" : "");
}

}  // namespace carl
