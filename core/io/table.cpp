#include "core/io/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/io/frame_files.h"
#include "encoder/tokeniser.h"
#include "sampler/interruption.h"

namespace carl {
namespace {

using Cells = std::vector<std::string>;

void check_width(const Cells& cells, const TextFile& file, Index line) {
  if (cells.size() > kMaxColumns)
    throw error_at(file.path(), line, fmt::format("a table may have {} columns at most", kMaxColumns));
}

/// Up to the last that is not empty.
std::size_t filled(const Cells& cells) {
  return cells.rend() - std::ranges::find_if_not(cells.rbegin(), cells.rend(), &std::string::empty);
}

bool is_word_for_totals(std::string_view cell) {
  static constexpr auto kWords = std::to_array<std::string_view>(
      {"total", "totals", "grandtotal", "sum", "summe", "gesamt", "gesamtergebnis", "totale", "totalgénéral",
       "итого", "合计", "总计", "合計", "합계"});
  return cell.size() < 32 && std::ranges::count(kWords, loose_name(cell)) > 0;
}

/// A word for totals, and then only numbers.
bool looks_like_totals(const Cells& cells) {
  const auto first = std::ranges::find_if_not(cells, &std::string::empty);
  const auto is_amount = [](const std::string& cell) {
    return cell.find_first_not_of("0123456789.,' -+%") == std::string::npos;
  };
  const bool is_word = first != cells.end() && std::isdigit(static_cast<unsigned char>(first->back())) == 0;
  return is_word && std::all_of(first + 1, cells.end(), is_amount) && is_word_for_totals(*first);
}

}  // namespace

std::string loose_name(std::string_view name) {
  std::string text = fold(name);
  std::erase_if(text, [](unsigned char c) { return c < 128 && std::isalnum(c) == 0; });
  return text;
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
  std::string separators{'\t', ',', ';', '|', kTwoColons};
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
  if (header_.separator == ' ' || header_.separator == kTwoColons) quoting_ = Quoting::none;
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
    if (quoting_ == Quoting::none || line->find('"') == std::string_view::npos) {
      split_plain_line(*line, header_.separator, cells_);
    } else if (!take_quoted_row(std::string(*line))) {
      bad_.add(file_.path(), line_,
               "a quote that opens a cell here does not close it; a quote inside a cell is written twice");
      continue;
    }
    check_width(cells_, file_, line_);
    if (filled(cells_) == 0 || (header_.written && cells_ == header_.names)) continue;
    if (!header_.written || named_ < 2 || !looks_like_totals(cells_) || !is_at_end()) return true;
    leave_out_totals();
  }
  return false;
}

bool Table::is_at_end() {
  constexpr std::size_t kMostBlankBytes = std::size_t{1} << 16;
  const std::string_view rest = file_.peek(kMostBlankBytes);
  return rest.size() < kMostBlankBytes && rest.find_first_not_of(" \t\r\n,;|") == std::string_view::npos;
}

/// With a value in every column, it could as well be data.
void Table::leave_out_totals() {
  if (std::ssize(cells_) - std::ranges::count(cells_, "") < static_cast<Index>(named_)) {
    file_.remark(fmt::format("line {} holds totals, and is not read", line_));
  } else {
    bad_.add(file_.path(), line_,
             "the last row seems to hold totals; remove it or, if it is data, move it up");
  }
}

bool Table::take_quoted_row(const std::string& first_line) {
  SplitRow row = split_row(first_line, header_.separator, quoting_.value_or(Quoting::standard), file_, 0);
  const auto has_quote = [](const std::string& cell) { return cell.find('"') != std::string::npos; };
  const bool is_plain = row.more_lines == 0 && fits(row.cells) && std::ranges::none_of(row.cells, has_quote);
  if (!quoting_ && (row.is_strained || (may_be_unquoted() && !is_plain))) {
    quoting_ = best_quoting(first_line);
    row = split_row(first_line, header_.separator, *quoting_, file_, 0);
  }
  for (Index line = 0; line < row.more_lines; ++line) file_.next_line();
  cells_ = std::move(row.cells);
  return !cells_.empty();
}

bool Table::may_be_unquoted() const {
  return header_.separator == '\t' || header_.separator == '|';
}

Quoting Table::best_quoting(const std::string& first_line) {
  constexpr std::size_t kSampleBytes = std::size_t{1} << 20;
  const auto score_of = [&](Quoting quoting) {
    std::pair<Index, Index> score;  // the rows that fit, and those of them that are not strained
    std::size_t offset = 0;
    for (std::optional<std::string> line = first_line; line && offset < kSampleBytes;) {
      const SplitRow row = split_row(*line, header_.separator, quoting, file_, offset);
      // The end of a quoted cell, and then a header's unnamed columns, would fit too.
      const bool is_row = fits(row.cells) && (filled(row.cells) > 1 || named_ == header_.names.size());
      score.first += is_row ? 1 : 0;
      score.second += is_row && !row.is_strained ? 1 : 0;
      for (Index more = 0; more <= row.more_lines; ++more) line = file_.peek_line(offset);
    }
    return score;
  };
  return std::ranges::max({Quoting::standard, may_be_unquoted() ? Quoting::none : Quoting::undoubled}, {},
                          score_of);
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
