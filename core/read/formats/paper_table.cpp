#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/read/formats/fields.h"
#include "core/read/formats/reading.h"
#include "core/text/frame.h"

namespace carl {
namespace {

/// Where a table's fields are. In a plain table each has one column, and an export's fall back on others.
struct TableLayout : Layout {
  TableLayout(const TableHeader& header, const Wanted& wanted)
      : Layout(wanted.keyed(), std::vector<std::string_view>(header.names.begin(), header.names.end()),
               wanted),
        funding(header.find("Funding Text 1").value_or(header.names.size())) {
    std::erase_if(
        slots, [](const Slot& slot) { return !slot.path.empty() || slot.field == Field::inverted_abstract; });
    for (auto slot = slots.begin(); slot != slots.end(); ++slot) {
      if (slot->field > Field::page) continue;
      const bool first = slot == slots.begin() || slot->field != slot[-1].field;
      slot->sure = first;
      if (!first && slot[-1].sure && slot->rank == slot[-1].rank) twice = header.names[slot->key];
    }
    if (is_plain())
      std::erase_if(slots, [](const Slot& slot) { return !slot.sure && slot.field <= Field::page; });
    const Slot* references = best(Field::references);
    may_count = references != nullptr && same_name(header.names[references->key], "cites") &&
                !wanted.columns.contains("references");
  }

  [[nodiscard]] bool tells_papers_apart() const {
    return best(Field::id) || best(Field::doi) || best(Field::title);
  }

  std::size_t funding;  ///< the first column of funding text, or one past the last
  std::string twice;    ///< a name that two columns of one field have
  bool may_count = false;
};

/// Checks a plain table's columns, and says which are used for what.
void describe(Reading& reading, const TableHeader& header, const TableLayout& layout) {
  const auto fail = [&](const std::string& what) {
    return error_at(reading.file().path(), header.lines_above + 1,
                    fmt::format("{}; the columns are {}", what, header.names));
  };
  for (const auto& [field, name] : reading.wanted().columns) {
    if (!header.find(name))
      throw fail(fmt::format("data.columns gives '{}' for {}, and there is no such column", name, field));
  }
  if (!layout.twice.empty()) throw fail(fmt::format("two columns are named '{}'", layout.twice));
  if (!layout.tells_papers_apart())
    throw fail("no column is an id, a DOI or a title; name one in data.columns");
  std::vector<std::string> used;
  for (const Slot& slot : layout.slots) {
    if (slot.field > Field::page) continue;
    const std::string_view field =
        kFieldNames[static_cast<int>(slot.field < Field::subtitle ? slot.field : Field::venue)];
    const std::string& name = header.names[slot.key];
    if (slot.field != Field::citation || !layout.best(Field::venue))
      used.push_back(name == field ? name : fmt::format("'{}' as {}", name, field));
  }
  reading.reporter().note(
      fmt::format("Columns of {}: {}", reading.file().path().string(), fmt::join(used, ", ")));
}

/// Scopus has as many columns of funding text as an export needs. Where exports were pasted under one header,
/// the cells after those have moved, and the EID at the end shows how far.
std::optional<std::ptrdiff_t> scopus_shift(const Table& table, const TableLayout& layout) {
  const auto& cells = table.cells();
  const auto last = std::ranges::find_if_not(cells.rbegin(), cells.rend(), &std::string::empty);
  const Slot* id = layout.best(Field::id);
  if (id == nullptr || id->key <= layout.funding || !last->starts_with("2-s2.0-")) return {};
  return (cells.rend() - last - 1) - static_cast<std::ptrdiff_t>(id->key);
}

Cells row_cells(const Table& table, const TableLayout& layout) {
  Cells cells{
      .dialect = layout.dialect, .line = table.line(), .is_table_row = true, .may_count = layout.may_count};
  const auto shift = scopus_shift(table, layout);
  if (!shift) cells.fault = table.misfit().value_or("");
  for (const Slot& slot : layout.slots) {
    const std::string_view cell = table.cell(slot.key + (slot.key > layout.funding ? shift.value_or(0) : 0));
    cells.offer(slot, std::string(cell));
  }
  return cells;
}

/// Moves to the next row, past the fence of a table that was copied from Markdown.
bool next_row(Table& table) {
  while (table.next()) {
    if (table.cells().size() > 1 || table.cells()[0] != "```") return true;
  }
  return false;
}

/// Some programs end every row with a separator. In a few rows, it is a stray one that has moved the cells.
void read_plain_table(Reading& reading, Table& table, const TableLayout& layout) {
  constexpr std::size_t kFirstRows = 100;
  const auto is_wide = [&] { return table.cells().size() > table.header().names.size(); };
  std::vector<Cells> first;
  std::vector<bool> wide;
  while (first.size() < kFirstRows && next_row(table)) {
    first.push_back(row_cells(table, layout));
    wide.push_back(is_wide());
  }
  const bool padded = 2 * std::count(wide.begin(), wide.end(), true) > std::ssize(wide);
  const auto add = [&](Cells cells, bool too_wide) {
    if (too_wide && !padded && cells.fault.empty())
      cells.fault =
          "the row has more cells than the header; a cell that holds the separator must be in quotes";
    reading.add(std::move(cells));
  };
  for (std::size_t i = 0; i < first.size(); ++i) add(std::move(first[i]), wide[i]);
  while (next_row(table)) add(row_cells(table, layout), is_wide());
}

void read_export(Reading& reading, std::optional<Table>& table, TableLayout layout) {
  while (next_row(*table)) {
    // Exports that were joined may each have their own columns. No line is left above such a header.
    if (const std::string& first = table->cells()[0]; !first.empty() && first == table->header().names[0]) {
      TableHeader header{table->cells(), table->header().separator, -1};
      layout = TableLayout(header, reading.wanted());
      table.emplace(reading.file(), std::move(header), reading.bad());
    } else {
      reading.add(row_cells(*table, layout));
    }
  }
}

}  // namespace

std::optional<TableHeader> find_paper_header(Reading& reading, int fewest) {
  constexpr std::size_t kLongestName = 60;
  return find_header(reading.file(), [&](const TableHeader& header) {
    // Most lines that are tried hold no name at all, and this tells so quickly.
    const auto may_name = [](const std::string& name) {
      return !name.empty() && name.size() <= kLongestName;
    };
    if (std::ranges::count_if(header.names, may_name) < fewest) return false;
    const TableLayout layout(header, reading.wanted());
    return std::ranges::count(layout.slots, true, &Slot::sure) >= fewest &&
           (layout.tells_papers_apart() || fewest > 1);
  });
}

std::string_view read_paper_table(Reading& reading) {
  TextFile& file = reading.file();
  // A title above the header could pass for one column.
  std::optional<TableHeader> header = find_paper_header(reading, 2);
  if (!header) header = find_paper_header(reading, 1);
  if (!header) {
    const std::string columns = file.frame() != nullptr ? some_of(file.frame()->columns) : "";
    const std::string_view head = columns.empty() ? trim(file.peek(1024)) : columns;
    throw error_at(
        file.path(), 1,
        fmt::format("this is not JSON, BibTeX, RIS, MEDLINE, AMiner or Web of Science text, known XML, or a "
                    "table with a "
                    "column such as id, doi or title (data.columns can name others); it starts with '{}'",
                    excerpt(head.substr(0, head.find_first_of("\r\n")))));
  }
  std::optional<Table> table(std::in_place, file, *header, reading.bad());
  const TableLayout layout(*header, reading.wanted());
  for (std::size_t column = 0; column < header->names.size(); ++column) {
    if (std::ranges::count(layout.slots, column, &Slot::key) == 0)
      reading.keys().note_unused(header->names[column]);
  }
  if (layout.is_plain()) {
    describe(reading, *header, layout);
    read_plain_table(reading, *table, layout);
  } else {
    read_export(reading, table, layout);
  }
  return "table";
}

}  // namespace carl
