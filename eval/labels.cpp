#include "eval/labels.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "core/io/other_formats.h"
#include "core/io/table.h"
#include "encoder/tokeniser.h"

namespace carl::eval {
namespace {

struct LabelRow {
  std::string name;  ///< of its class
  std::optional<Part> part;
  Index line = 0;
};
using RowsById = std::map<std::string, LabelRow>;

bool is_missing(std::string_view cell) {
  return cell.empty() || std::ranges::count(kMissingValues, cell) > 0;
}

/// In one letter case, and with 1 for the 1.0 that a column with gaps is often saved as.
std::string class_named(std::string_view cell) {
  if (cell.ends_with(".0") && is_number(cell.substr(0, cell.size() - 2))) cell.remove_suffix(2);
  return fold(one_line(cell));
}

Part part_named(std::string_view cell) {
  static const std::map<std::string, Part> parts{{"train", Part::train},
                                                 {"training", Part::train},
                                                 {"val", Part::validation},
                                                 {"valid", Part::validation},
                                                 {"validation", Part::validation},
                                                 {"dev", Part::validation},
                                                 {"test", Part::test},
                                                 {"other", Part::other}};
  if (is_missing(cell)) return Part::other;
  const auto found = parts.find(fold(cell));
  if (found == parts.end())
    throw InputError(fmt::format(
        "the part must be train, val, test or other, not '{:.40}'; --train draws the parts instead", cell));
  return found->second;
}

struct LabelColumns {
  TableHeader header;
  std::optional<std::size_t> id, label, type, part;
};

LabelColumns find_label_columns(TextFile& file, const LabelFile& source) {
  using Names = std::vector<std::string>;
  const Names ids{"id", source.type};
  const Names labels = source.column.empty() ? Names{"class", "label"} : Names{source.column};
  const auto places = [](const TableHeader& header, const Names& names) {
    for (const std::string& name : names) {
      if (!name.empty() && header.find(name)) return header.find_all(name);
    }
    return std::vector<std::size_t>{};
  };
  const auto header = find_header(file, [&](const TableHeader& row) {
    return !places(row, ids).empty() && !places(row, labels).empty();
  });
  if (!header) {
    throw error_at(source.path, 1,
                   fmt::format("a table of labels needs a header with the columns id and {}, parted by tabs "
                               "or commas; --column names the column of classes",
                               fmt::join(labels, " or ")));
  }
  const auto column = [&](const Names& names) -> std::optional<std::size_t> {
    const std::vector<std::size_t> found = places(*header, names);
    if (found.size() > 1) {
      throw error_at(source.path, header->lines_above + 1,
                     fmt::format("the header has more than one column '{}'", header->names[found.front()]));
    }
    return found.empty() ? std::nullopt : std::optional(found.front());
  };
  LabelColumns columns{*header, column(ids), column(labels), column({"type"}),
                       source.with_parts ? column({"part", "split"}) : std::nullopt};
  if (columns.type == columns.label) columns.type.reset();
  if (!columns.type && source.type.empty()) {
    throw error_at(source.path, header->lines_above + 1,
                   "the table has no column 'type', so name the type of its nodes with --type");
  }
  return columns;
}

Labels numbered(const LabelFile& source, const std::string& type, const RowsById& rows, Reporter& reporter) {
  std::map<std::string, int> numbers;
  for (const auto& [id, row] : rows) numbers[row.name];
  Labels labels{type};
  std::vector<std::string> names;
  for (auto& [name, number] : numbers) {
    number = labels.class_count++;
    names.push_back(fmt::format("'{:.40}'", name));
  }
  const std::string found =
      fmt::format("{} of type {}, in {} {}: {}", counted(std::ssize(rows), "node"), type, names.size(),
                  names.size() == 1 ? "class" : "classes", some_of(names));
  if (names.size() < 2 || names.size() > std::min<std::size_t>(kMaxClasses, rows.size() / 2)) {
    throw InputError(
        fmt::format("{} has {}. A type needs from 2 to {} classes, and twice as many nodes; --column names "
                    "the column of classes",
                    source.path.string(), found, kMaxClasses));
  }
  reporter.note("Read " + found);
  for (const auto& [id, row] : rows) {
    labels.ids.push_back(id);
    labels.lines.push_back(row.line);
    labels.classes.push_back(numbers[row.name]);
    if (row.part) labels.parts.push_back(*row.part);
  }
  return labels;
}

/// False if the node has that label already. Throws InputError if it has another.
bool add_label(const std::string& id, const LabelRow& row, RowsById& rows) {
  const auto [entry, added] = rows.try_emplace(id, row);
  const LabelRow& first = entry->second;
  if (first.name == row.name && first.part == row.part) return added;
  throw InputError(fmt::format("'{:.80}' has another {} on line {}, and a node can have only one", id,
                               first.name != row.name ? "class" : "part", first.line));
}

[[noreturn]] void refuse_no_labels(const LabelFile& source, bool has_other_types) {
  const std::string which =
      has_other_types ? fmt::format(" that has {} in the column 'type'", source.type) : "";
  throw InputError(fmt::format("{}: no row gives a class to a node{}", source.path.string(), which));
}

/// The type and the id in the table's current row. Throws InputError.
std::pair<std::string, std::string> node_of_row(const Table& table, const LabelColumns& columns,
                                                const LabelFile& source) {
  if (const auto cause = table.misfit()) throw InputError(*cause);
  std::string type = fold(table.cell(columns.type).empty() ? source.type : table.cell(columns.type));
  std::string id = one_line(table.cell(columns.id));
  if (id.empty()) throw InputError("the row has no id");
  if (type.empty()) throw InputError("the row has no type");
  return {std::move(type), std::move(id)};
}

}  // namespace

std::vector<Labels> read_labels(const LabelFile& source, Reporter& reporter) {
  TextFile file = source.held ? TextFile::of(source.path, *source.held) : TextFile(source.path);
  refuse_other_formats(file);
  const LabelColumns columns = find_label_columns(file, source);
  std::map<std::string, RowsById> types;
  std::map<std::string, Index> unlabelled;
  Index repeats = 0, of_other_types = 0;
  const auto add = [&](const Table& table) {
    const auto [type, id] = node_of_row(table, columns, source);
    const std::string_view name = table.cell(columns.label);
    if (!source.type.empty() && type != fold(source.type)) {
      ++of_other_types;
    } else if (is_missing(name)) {
      ++unlabelled[std::string(name)];
    } else {
      LabelRow row{class_named(name), {}, table.line()};
      if (columns.part) row.part = part_named(table.cell(columns.part));
      if (!add_label(id, row, types[type])) ++repeats;
    }
  };
  BadRecords bad(false);
  for (Table table(file, columns.header, bad); table.next();) {
    try {
      add(table);
    } catch (const InputError& error) {
      throw error_at(source.path, table.line(), error.what());
    }
  }
  file.report_losses(reporter);

  std::vector<Labels> all;
  all.reserve(types.size());
  for (const auto& [type, rows] : types) all.push_back(numbered(source, type, rows, reporter));
  for (const auto& [cell, count] : unlabelled)
    reporter.note_count(count, "row", "rows", fmt::format("left out: '{}' stands for no class", cell));
  reporter.note_count(repeats, "row", "rows", "left out: an earlier one is the same");
  reporter.note_count(of_other_types, "row", "rows", "left out: of another type");
  if (all.empty()) refuse_no_labels(source, of_other_types > 0);
  return all;
}

}  // namespace carl::eval
