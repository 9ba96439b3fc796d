#include "core/read/tables/columns.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <ranges>

#include "core/read/tables/edge_list.h"

namespace carl::tables {
namespace {

using Places = std::vector<std::size_t>;

Index count_lacking(const TableHeader& header, const std::vector<Column>& wanted) {
  const std::vector<Places> places = locate(header, wanted);
  Index lacking = 0;
  for (std::size_t i = 0; i < wanted.size(); ++i)
    lacking += places[i].empty() && !wanted[i].is_optional ? 1 : 0;
  return lacking;
}

std::string fault_of(const TableHeader& header, const Column& column, bool is_absent) {
  if (!header.written) {
    return fmt::format("the table has {} and no header, so {} must be the number of one, not '{}'",
                       counted(std::ssize(header.names), "column"), column.key, column.names.front());
  }
  std::string remedy;
  if (column.key.ends_with(".columns"))
    remedy = fmt::format(", or give --set {}=[1,2] if the table has no header", column.key);
  if (column.key.ends_with(".id"))
    remedy = fmt::format(", or give --set {}=1 if the table has no header", column.key);
  constexpr std::size_t kMostShown = 3;
  return fmt::format("the header has {} column '{}'; it reads '{:.200}'. Name the column in {}{}",
                     is_absent ? "no" : "more than one",
                     fmt::join(column.names | std::views::take(kMostShown), "' or '"),
                     fmt::to_string(fmt::join(header.names, "', '")), column.key, remedy);
}

void report_columns(const TextFile& file, const TableHeader& header, const std::vector<Column>& wanted,
                    Reporter& reporter) {
  const std::string path = file.path().string();
  const std::vector<Places> places = locate(header, wanted);
  if (!header.written) {
    reporter.note(
        fmt::format("{}: there is no header, and the rows start on line {}", path, header.lines_above + 1));
  } else if (header.lines_above > 0) {
    reporter.note(fmt::format("{}: the header is on line {}, and what stands above it is not read", path,
                              header.lines_above + 1));
  }
  std::vector<std::string> used, unused;
  for (std::size_t column = 0; column < header.names.size(); ++column) {
    const std::string name = fmt::format("'{:.60}'", header.names[column]);
    const auto found = std::ranges::find(places, Places{column});
    if (found != places.end()) {
      const std::string& key = wanted[found - places.begin()].key;
      used.push_back(fmt::format("{} as {}", name,
                                 key.ends_with(".columns") ? "an end" : key.substr(key.rfind('.') + 1)));
    } else if (!header.names[column].empty()) {
      unused.push_back(name);
    }
  }
  constexpr std::size_t kMostListed = 60;
  reporter.note(fmt::format("Columns of {}: {}", path, fmt::join(used, ", ")));
  if (!unused.empty()) reporter.note("  columns that are not used: " + some_of(unused, ", ", kMostListed));
}

}  // namespace

Column column_of(std::string key, const std::string& given, const std::string& usual) {
  if (given == "none" || (given.empty() && usual.empty())) return {std::move(key), {}, true};
  return {std::move(key), {given.empty() ? usual : given}, given.empty()};
}

bool is_place(const Column& column) {
  return !column.names.empty() && is_number(column.names.front()) && column.names.front() != "0";
}

std::vector<Places> locate(const TableHeader& header, const std::vector<Column>& wanted) {
  std::vector<Places> found(wanted.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    for (const std::string& name : wanted[i].names) {
      if (!found[i].empty()) break;
      found[i] = header.find_all(name);
      if (!wanted[i].second_end || found[i - 1].empty() || found[i] != found[i - 1]) continue;
      found[i - 1].assign(1, found[i].front());
      found[i].erase(found[i].begin());
    }
    // A column that is only looked for may be serving as another, as an end of the type `time` does.
    if (wanted[i].is_optional &&
        std::count(found.begin(), found.begin() + static_cast<Index>(i), found[i]) > 0)
      found[i].clear();
  }
  return found;
}

bool has_all(const TableHeader& header, const std::vector<Column>& wanted) {
  return count_lacking(header, wanted) == 0;
}

TableHeader best_header(TextFile& file, const std::vector<Column>& wanted) {
  std::optional<TableHeader> closest;
  std::pair<Index, bool> best{-std::ssize(wanted) - 1, false};
  const auto header = find_header(file, [&](const TableHeader& row) {
    if (std::ranges::all_of(row.names, &std::string::empty)) return false;
    const Index lacking = count_lacking(row, wanted);
    if (const std::pair score(-lacking, row.names.size() > 1); score > best) {
      best = score;
      closest = row;
    }
    return lacking == 0;
  });
  if (!closest)
    throw error_at(file.path(), 1, "the file is empty; a table starts with a row of column names");
  return header.value_or(*closest);
}

void read_columns(TextFile& file, const TableHeader& header, const std::vector<Column>& wanted,
                  BadRecords& bad, Reporter& reporter,
                  const std::function<void(std::span<const std::string_view>)>& visit) {
  const bool of_edges = wanted[1].second_end;
  const std::vector<Places> places = locate(header, wanted);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (places[i].size() > 1 || (places[i].empty() && !wanted[i].is_optional))
      throw error_at(file.path(), header.lines_above + 1, fault_of(header, wanted[i], places[i].empty()));
  }
  report_columns(file, header, wanted, reporter);

  Table table(file, header, bad);
  Index comments = 0;
  if (of_edges) {
    table.skip_lines([&](std::string_view line) {
      // Under a header, an id may start with #, as a hashtag does.
      const bool skipped = is_comment(line) && (!header.written || trim(trim(line).substr(1, 1)).empty());
      comments += skipped ? 1 : 0;
      return skipped;
    });
  }
  std::vector<std::string_view> cells(wanted.size());
  while (table.next()) {
    try {
      if (const auto cause = table.misfit()) throw InputError(*cause);
      for (std::size_t i = 0; i < wanted.size(); ++i) {
        if (!places[i].empty()) cells[i] = table.cell(places[i].front());
      }
      visit(cells);
    } catch (const InputError& error) {
      bad.add(file.path(), table.line(), error.what());
    }
  }
  if (comments > 0)
    reporter.note(
        fmt::format("{}: passed over {} among the rows", file.path().string(), counted(comments, "comment")));
  file.report_losses(reporter);
}

}  // namespace carl::tables
