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
  std::string name;  ///< of its class, in one letter case
  std::optional<Part> part;
  Index line = 0;
};
using RowsById = std::map<std::string, LabelRow>;

Part part_named(std::string_view cell) {
  static const std::map<std::string, Part> parts{
      {"train", Part::train},           {"training", Part::train},
      {"val", Part::validation},        {"valid", Part::validation},
      {"validation", Part::validation}, {"test", Part::test},
      {"other", Part::other},           {"", Part::other}};
  const auto found = parts.find(fold(cell));
  if (found == parts.end())
    throw InputError(fmt::format("the part must be train, val, test or other, not '{:.40}'", cell));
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
                   fmt::format("a table of labels needs a header with the columns id and {}; --column names "
                               "the column of classes",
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
  LabelColumns columns{*header, column(ids), column(labels), column({"type"}), column({"part", "split"})};
  if (columns.type == columns.label) columns.type.reset();
  if (!columns.type && source.type.empty()) {
    throw error_at(source.path, header->lines_above + 1,
                   "the table has no column 'type', so name the type of its nodes with --type");
  }
  return columns;
}

Labels numbered(const std::filesystem::path& path, const std::string& type, const RowsById& rows) {
  std::map<std::string, int> numbers;
  for (const auto& [id, row] : rows) numbers[row.name];
  Labels labels{type};
  for (auto& [name, number] : numbers) number = labels.class_count++;
  if (labels.class_count < 2 || labels.class_count > kMaxClasses) {
    throw InputError(fmt::format("{}: the type {} must have from 2 to {} classes, and has {}", path.string(),
                                 type, kMaxClasses, labels.class_count));
  }
  for (const auto& [id, row] : rows) {
    labels.ids.push_back(id);
    labels.lines.push_back(row.line);
    labels.classes.push_back(numbers[row.name]);
    if (row.part) labels.parts.push_back(*row.part);
  }
  return labels;
}

}  // namespace

std::vector<Labels> read_labels(const LabelFile& source, Reporter& reporter) {
  TextFile file(source.path);
  refuse_other_formats(file);
  const LabelColumns columns = find_label_columns(file, source);
  std::map<std::string, RowsById> types;
  Index unlabelled = 0, repeats = 0, of_other_types = 0;
  const auto add = [&](const Table& table) {
    if (const auto cause = table.misfit()) throw InputError(*cause);
    const std::string type = fold(table.cell(columns.type).empty() ? source.type : table.cell(columns.type));
    const std::string id = one_line(table.cell(columns.id));
    const std::string_view name = table.cell(columns.label);
    if (id.empty() || type.empty())
      throw InputError(id.empty() ? "the row has no id" : "the row has no type");
    if (!source.type.empty() && type != fold(source.type)) {
      ++of_other_types;
    } else if (name.empty() || std::ranges::count(kMissingValues, name) > 0) {
      ++unlabelled;
    } else {
      LabelRow row{fold(name), {}, table.line()};
      if (columns.part) row.part = part_named(table.cell(columns.part));
      const auto [entry, added] = types[type].try_emplace(id, row);
      repeats += added ? 0 : 1;
      if (entry->second.name == row.name && entry->second.part == row.part) return;
      throw InputError(fmt::format("'{:.80}' has another {} on line {}, and a node can have only one", id,
                                   entry->second.name != row.name ? "class" : "part", entry->second.line));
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
  for (const auto& [type, rows] : types) {
    all.push_back(numbered(source.path, type, rows));
    reporter.note(
        fmt::format("Read {} nodes of type {}, in {} classes", rows.size(), type, all.back().class_count));
  }
  reporter.note_count(unlabelled, "rows left out: they have no class");
  reporter.note_count(repeats, "rows left out: they repeat another");
  reporter.note_count(of_other_types, "rows left out: they are of another type");
  if (all.empty()) {
    throw InputError(fmt::format("{}: no row gives a class to a node{}", source.path.string(),
                                 source.type.empty() ? "" : " of type " + source.type));
  }
  return all;
}

}  // namespace carl::eval
