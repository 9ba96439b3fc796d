#include "core/assign/pair_table.h"

#include <fmt/format.h>

#include <set>

#include "core/assign/columns.h"
#include "core/io/other_formats.h"
#include "core/io/plain_words.h"
#include "core/read/formats/dialects.h"
#include "core/read/formats/fields.h"
#include "core/text/strings.h"

namespace carl {
namespace {

struct PairColumns : PersonColumns {
  explicit PairColumns(const TableHeader& header)
      : PersonColumns(header),
        paper(header, "paper|paper id|pid|submission #|submission id|submission|head|forum|id"),
        id(header, "member #|reviewer id|member id|user id|tail|profile id"),
        value(header, "bid|bids|preference|pref|label|weight|value|score"),
        conflict(header, "conflict|conflicttype|coi|conflict of interest"),
        notes(header, "notes|note|comment|comments|action"),
        title(header, "title|paper title|submission title") {}

  [[nodiscard]] bool names_member() const { return !(empty() && id.empty()); }

  /// A title only repeats what the paper's id says.
  [[nodiscard]] bool uses(std::size_t column) const {
    const auto is_first = [&](const Columns* columns) {
      return !columns->empty() && columns->places()[0] == column;
    };
    const auto has_it = [&](const Columns* columns) { return columns->has(column); };
    return std::ranges::any_of(std::array{&paper, &value}, is_first) ||
           std::ranges::any_of(std::array{&whole, &given, &middle, &surname, &email, &id, &conflict, &title},
                               has_it);
  }

  [[nodiscard]] PairRow row(const Table& table) const {
    PairRow row{table.line(),       paper.first(table), {id.all(table), email.all(table)},
                email.first(table), value.first(table), !value.empty()};
    std::vector<std::string> names =
        surname.empty() && !given.empty() ? std::vector<std::string>() : whole.all(table);
    if (!given.empty() || !surname.empty()) names.push_back(name(table));
    std::erase(names, "");
    row.member.others.insert(row.member.others.end(), names.begin(), names.end());
    if (!conflict.empty()) row.mark = conflict.first(table);
    for (const std::string& note : notes.all(table)) row.has_word_conflict |= says_conflict(note);
    return row;
  }

  Columns paper, id, value, conflict, notes, title;
};

PairTable rows_under(TextFile& file, const TableHeader& header, bool needs_bids, BadRecords& bad) {
  const PairColumns columns(header);
  PairTable found{.header_line = header.lines_above + 1};
  const auto fail = [&](std::string_view cause) { return error_at(file.path(), found.header_line, cause); };
  if (!columns.names_member())
    throw fail("no column says whose rows these are; add one named email or reviewer");
  if (needs_bids && columns.value.empty()) throw fail("no column holds the bids; name it bid or preference");
  std::vector<std::size_t> unused;
  for (std::size_t column = 0; const std::string& name : header.names) {
    if (header.find_all(name).size() > 1 && !name.empty())
      throw fail(fmt::format("two columns are named '{}'; give one reviewer a row", excerpt(name)));
    if (!columns.uses(column++)) unused.push_back(column - 1);
  }
  std::set<std::size_t> filled;
  for (Table table(file, header, bad); table.next();) {
    if (table.cells().size() > header.names.size() && table.misfit()) {
      bad.add(file.path(), table.line(), table.misfit().value_or(""));
      continue;
    }
    PairRow& row = found.rows.emplace_back(columns.row(table));
    for (const std::size_t column : unused) {
      if (table.cell(column).empty() || (columns.notes.has(column) && says_conflict(table.cell(column))))
        continue;
      row.unused.emplace_back(header.names[column], table.cell(column));
      filled.insert(column);
    }
  }
  for (const std::size_t column : filled)
    found.unused_columns.push_back(header.names[column].empty() ? fmt::format("column {}", column + 1)
                                                                : header.names[column]);
  return found;
}

/// The paper comes first, unless the other order fits more rows.
bool has_member_first(const TextFile& file, std::span<const PairRow> rows, const Round& round,
                      RoundIndex& index) {
  const auto fits = [&](const std::string& paper, const std::string& member) {
    return index.knows_paper(paper) &&
           (!is_number(plain_key(member)) || !index.members().with_key(member).empty());
  };
  Index as_read = 0;
  Index swapped = 0;
  bool differs = false;
  for (const PairRow& row : rows) {
    const std::string& second = row.member.others.front();
    as_read += fits(row.paper, second) ? 1 : 0;
    swapped += fits(second, row.paper) ? 1 : 0;
    differs |= row.paper != second;
  }
  if (as_read != swapped || as_read == 0 || !differs) return swapped > as_read;
  const std::string name = file.path().filename();
  if (round.papers.front().entry.system == kEasyChair && (name == "conflict.csv" || name == "bid.csv"))
    return true;
  throw error_at(
      file.path(), rows.front().line,
      "either of the first two columns could hold the submissions, and the other the members; add a "
      "header, such as paper,reviewer or reviewer,paper");
}

PairTable bare_rows(TextFile& file, bool needs_bids, const Round& round, RoundIndex& index, BadRecords& bad) {
  const std::size_t width = needs_bids ? 3 : 2;
  std::optional<TableHeader> header = find_header(file, [&](const TableHeader& line) {
    return line.names.size() >= width &&
           (index.knows_paper(line.names[0]) || index.knows_paper(line.names[1]));
  });
  if (!header) {
    throw error_at(
        file.path(), 1,
        fmt::format(
            "no line has the columns paper, reviewer{}, either as a header or with the id of a submission",
            needs_bids ? " and bid" : ""));
  }
  PairTable found;
  while (const auto line = file.next_line()) {
    std::vector<std::string> cells = split_line(*line, header->separator);
    std::erase(cells, "");
    if (cells.size() < 2 && (cells.empty() || file.line() <= header->lines_above)) continue;  // a title
    const bool names_another = cells.size() == 3 && !is_number(cells[2]) &&
                               !(index.members().with_key(cells[2]).empty() &&
                                 (needs_bids || index.members_named(cells[2]).empty()));
    if (cells.size() < width || cells.size() > 3 || names_another) {
      bad.add(file.path(), file.line(),
              fmt::format("the row has {}, and should have {}, with one reviewer",
                          counted(std::ssize(cells), "cell"), width));
      continue;
    }
    found.rows.push_back({.line = file.line(),
                          .paper = cells[0],
                          .member = {{}, {cells[1]}},
                          .value = cells.size() > 2 ? cells[2] : ""});
    if (cells.size() > width && found.unused_columns.empty()) {
      found.header_line = file.line();
      found.unused_columns.emplace_back("column 3");
    }
  }
  if (has_member_first(file, found.rows, round, index)) {
    for (PairRow& row : found.rows) std::swap(row.paper, row.member.others.front());
  }
  return found;
}

}  // namespace

bool says_conflict(std::string_view cell) {
  const std::string words = plain_words(cell) + ' ';
  return words.starts_with(" conflict ") || words.starts_with(" coi ");
}

PairTable read_pair_table(TextFile& file, bool needs_bids, const Round& round, RoundIndex& index,
                          BadRecords& bad) {
  refuse_other_formats(file);
  const std::optional<TableHeader> header = find_header(file, [](const TableHeader& line) {
    const PairColumns columns(line);
    return !columns.paper.empty() && (columns.names_member() || !columns.value.empty());
  });
  if (header) return rows_under(file, *header, needs_bids, bad);
  if (file.frame() == nullptr && trim(file.peek(1024)).empty()) return {};
  return bare_rows(file, needs_bids, round, index, bad);
}

}  // namespace carl
