#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/io/table.h"
#include "core/read/papers/fields.h"
#include "core/read/papers/formats.h"
#include "core/read/papers/plain_rows.h"
#include "encoder/tokeniser.h"

namespace carl {
namespace {

constexpr std::size_t kSampleRows = 1000;
constexpr std::size_t kSampleBytes = std::size_t{16} << 20;

struct Field {
  std::string_view name;  ///< in data.columns; empty for one that only exports have
  std::string Cells::* cell;
  std::string_view tag;                   ///< of Web of Science
  std::vector<std::string_view> columns;  ///< the usual names, best first
};

const std::vector<Field>& fields() {
  static const std::vector<Field> kFields{
      {"id",
       &Cells::id,
       "UT",
       {"id", "EID", "UT (Unique WOS ID)", "UT (Unique ID)", "paper id", "work id", "publication id",
        "lens id", "article id", "_id", "pmid", "arxiv id", "key"}},
      {"doi", &Cells::doi, "DI", {"doi"}},
      {"title",
       &Cells::title,
       "TI",
       {"title", "article title", "paper title", "document title", "item title", "display name", "titles"}},
      {"abstract",
       &Cells::abstract,
       "AB",
       {"abstract", "abstract note", "paper abstract", "abstracts", "summary", "text"}},
      {"authors",
       &Cells::authors,
       "AU",
       {"authors", "author", "author names", "author name", "authorships.author.display_name"}},
      {"author_ids",
       &Cells::author_ids,
       "",
       {"author ids", "Author(s) ID", "author id", "authorships.author.id"}},
      {"venue",
       &Cells::venue,
       "SO",
       {"venue", "source title", "journal", "publication title", "journal name", "journal title",
        "journal/book", "conference", "booktitle", "primary_location.source.display_name", "source"}},
      {"year",
       &Cells::year,
       "PY",
       {"year", "publication year", "pub year", "year published", "date", "publication date", "published",
        "publish time"}},
      {"references",
       &Cells::references,
       "CR",
       {"references", "cited references", "referenced works", "reference ids", "refs", "cites"}},
      {"", &Cells::full_names, "AF", {"author full names"}},
      {"", &Cells::early_access, "EA", {"early access date"}},
      {"", &Cells::volume, "VL", {"volume"}},
      {"", &Cells::page, "BP", {"start page"}},
  };
  return kFields;
}

enum class Source { plain, scopus, web_of_science };

/// Who wrote a table, and where its fields are.
struct Layout {
  Layout(const TableHeader& header, const ColumnNames& given) {
    const auto has = [&](std::string_view name) { return header.find(name).has_value(); };
    // With no id column to tell them by, exports are known by their own spelling.
    const auto spelt = [&](std::string_view name) { return std::ranges::count(header.names, name) > 0; };
    const bool tagged = has("TI") && (has("PT") || has("UT") || has("AU"));
    if (tagged || has("UT (Unique WOS ID)") || (spelt("Article Title") && spelt("Source Title"))) {
      source = Source::web_of_science;
    } else if (has("EID") || (spelt("Source title") && (spelt("Author(s) ID") || spelt("Cited by")))) {
      source = Source::scopus;
    }
    for (const Field& field : fields()) {
      std::vector<std::string_view> names = tagged ? std::vector{field.tag} : field.columns;
      if (source == Source::scopus) std::erase(names, "source");  // it says "Scopus"
      if (const auto named = given.find(std::string(field.name)); named != given.end()) {
        if (source == Source::plain || has(named->second)) names = {named->second};
      }
      const auto name = std::ranges::find_if(names, has);
      columns.push_back(name == names.end() || name->empty() ? std::nullopt : header.find(*name));
      if (columns.back() && !field.name.empty()) ++found;
    }
    funding = header.find("Funding Text 1").value_or(header.names.size());
  }

  [[nodiscard]] std::optional<std::size_t> column_of(std::string Cells::* cell) const {
    return columns[std::ranges::find(fields(), cell, &Field::cell) - fields().begin()];
  }
  [[nodiscard]] bool tells_papers_apart() const {
    return column_of(&Cells::id) || column_of(&Cells::doi) || column_of(&Cells::title);
  }

  Source source = Source::plain;
  std::vector<std::optional<std::size_t>> columns;  ///< one for each of fields()
  int found = 0;
  std::size_t funding = 0;  ///< the first column of funding text, or one past the last
};

TableHeader header_of(TextFile& file, const ColumnNames& given) {
  // Most lines that are tried hold no name at all, and this tells so quickly.
  const auto key_of = [](std::string_view name) { return letters_of(fold(name.substr(0, 256))); };
  std::set<std::string> known;
  for (const Field& field : fields()) {
    known.insert(key_of(field.tag));
    for (const std::string_view name : field.columns) known.insert(key_of(name));
  }
  known.erase("");
  for (const auto& [field, name] : given) known.insert(key_of(name));
  const auto is_known = [&](const std::string& name) { return known.contains(key_of(name)); };

  // A title above the header could pass for one column.
  for (const int fewest : {2, 1}) {
    const auto header = find_header(file, [&](const TableHeader& candidate) {
      if (std::ranges::count_if(candidate.names, is_known) < fewest) return false;
      const Layout layout(candidate, given);
      return layout.found >= fewest && (layout.tells_papers_apart() || fewest > 1);
    });
    if (header) return *header;
  }
  const std::string_view head = trim(file.peek(1024));
  throw error_at(
      file.path(), 1,
      fmt::format("this is not JSON, AMiner or Web of Science text, or a table with a column such as "
                  "id, doi or title (data.columns can name others); it starts with '{}'",
                  excerpt(head.substr(0, head.find_first_of("\r\n")))));
}

/// Checks a plain table's columns, and says which are used for what.
void describe(const Reading& reading, const TableHeader& header, const Layout& layout,
              const ColumnNames& given) {
  const auto fail = [&](const std::string& what) {
    return error_at(reading.file.path(), header.lines_above + 1,
                    fmt::format("{}; the columns are {}", what, header.names));
  };
  std::vector<std::string> used;
  std::vector<std::string> unused = header.names;
  for (std::size_t i = 0; i < fields().size() && !fields()[i].name.empty(); ++i) {
    const std::string field(fields()[i].name);
    if (!layout.columns[i]) {
      if (!given.contains(field)) continue;
      throw fail(
          fmt::format("data.columns gives '{}' for {}, and there is no such column", given.at(field), field));
    }
    const std::string& name = header.names[*layout.columns[i]];
    if (header.find_all(name).size() > 1) throw fail(fmt::format("two columns are named '{}'", name));
    used.push_back(name == field ? field : fmt::format("'{}' as {}", name, field));
    std::erase(unused, name);
  }
  if (!layout.tells_papers_apart())
    throw fail("no column is an id, a DOI or a title; name one in data.columns");
  if (!layout.column_of(&Cells::title) && !layout.column_of(&Cells::abstract))
    reading.reporter.warn(fail("no column is a title or an abstract; data.columns can name them").what());
  std::erase(unused, "");
  reading.reporter.note(fmt::format("Columns of {}: {}{}", reading.file.path().string(),
                                    fmt::join(used, ", "),
                                    unused.empty() ? "" : fmt::format("; not used: {}", unused)));
}

/// Scopus has as many columns of funding text as an export needs. Where exports were pasted under one header,
/// the cells after those have moved, and the EID at the end shows how far.
std::optional<std::ptrdiff_t> scopus_shift(const Table& table, const Layout& layout) {
  const auto& cells = table.cells();
  const auto last = std::ranges::find_if_not(cells.rbegin(), cells.rend(), &std::string::empty);
  const auto id = layout.column_of(&Cells::id);
  if (layout.source != Source::scopus || !id || *id <= layout.funding || !last->starts_with("2-s2.0-"))
    return {};
  return (cells.rend() - last - 1) - static_cast<std::ptrdiff_t>(*id);
}

Cells cells_of(const Table& table, const Layout& layout, std::ptrdiff_t shift) {
  Cells cells;
  for (std::size_t i = 0; i < fields().size(); ++i) {
    auto column = layout.columns[i];
    if (column > layout.funding) *column += shift;
    cells.*fields()[i].cell = table.cell(column);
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

void read_plain_table(const Reading& reading, Table& table, const Layout& layout) {
  struct Shape {
    Index line;
    std::optional<std::string> misfit;
    bool too_wide;  ///< if only by empty cells
  };
  const auto row_here = [&] {
    return Shape{table.line(), table.misfit(), table.cells().size() > table.header().names.size()};
  };
  std::vector<Shape> rows;
  std::vector<Cells> sample;
  for (std::size_t bytes = 0; sample.size() < kSampleRows && bytes < kSampleBytes && next_row(table);) {
    rows.push_back(row_here());
    sample.push_back(cells_of(table, layout, 0));
    for (const std::string& cell : table.cells()) bytes += cell.size();
  }
  const PlainRows reader(sample);
  if (!reader.remark().empty()) reading.reporter.note(fmt::format("  {}", reader.remark()));

  // Some programs end every row with a separator. In a few rows, it is a stray one that has moved the cells.
  const bool padded = 2 * std::ranges::count(rows, true, &Shape::too_wide) > std::ssize(rows);
  const auto add = [&](const Shape& row, const Cells& cells) {
    if (row.misfit) return reading.reject(row.line, *row.misfit);
    if (row.too_wide && !padded) {
      return reading.reject(
          row.line,
          "the row has more cells than the header; a cell that holds the separator must be in quotes");
    }
    reading.add(row.line, [&] { return reader.paper_of(cells); });
  };
  for (std::size_t i = 0; i < rows.size(); ++i) add(rows[i], sample[i]);
  while (next_row(table)) add(row_here(), cells_of(table, layout, 0));
}

void read_export(const Reading& reading, std::optional<Table>& table, Layout layout,
                 const ColumnNames& given) {
  const auto paper_of = layout.source == Source::scopus ? scopus_paper : web_of_science_paper;
  while (next_row(*table)) {
    // Exports that were joined may each have their own columns. No line is left above such a header.
    if (const std::string& first = table->cells()[0]; !first.empty() && first == table->header().names[0]) {
      TableHeader header{table->cells(), table->header().separator, -1};
      layout = Layout(header, given);
      table.emplace(reading.file, std::move(header), reading.bad);
    } else if (const auto shift = scopus_shift(*table, layout); shift || !table->misfit()) {
      reading.add(table->line(), [&] { return paper_of(cells_of(*table, layout, shift.value_or(0))); });
    } else {
      reading.reject(table->line(), *table->misfit());
    }
  }
}

}  // namespace

void check_field_names(const ColumnNames& columns) {
  if (columns.empty()) return;
  std::vector<std::string_view> names;
  for (const Field& field : fields()) {
    if (!field.name.empty()) names.push_back(field.name);
  }
  for (const auto& [field, column] : columns) {
    if (std::ranges::count(names, field) > 0) continue;
    throw InputError(fmt::format("data.columns: a paper has no field '{}'; the fields are {}", field,
                                 fmt::join(names, ", ")));
  }
}

std::string_view read_paper_table(const Reading& reading, const ColumnNames& columns) {
  std::optional<Table> table(std::in_place, reading.file, header_of(reading.file, columns), reading.bad);
  const Layout layout(table->header(), columns);
  if (layout.source == Source::plain) {
    describe(reading, table->header(), layout, columns);
    read_plain_table(reading, *table, layout);
    return "table";
  }
  read_export(reading, table, layout, columns);
  return layout.source == Source::scopus ? "Scopus" : "Web of Science table";
}

}  // namespace carl
