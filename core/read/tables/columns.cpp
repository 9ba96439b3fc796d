#include "core/read/tables/columns.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "core/io/table.h"

namespace carl::tables {
namespace {

using Places = std::vector<std::size_t>;

bool is_given(const Column& column) {
  return !column.names.front().empty();
}

/// For each wanted column, the header's columns that could be it.
std::vector<Places> locate(const TableHeader& header, const std::vector<Column>& wanted) {
  std::vector<Places> found(wanted.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    for (const std::string& name : wanted[i].names) {
      if (name.empty() || !found[i].empty()) break;
      found[i] = header.find_all(name);
      if (!wanted[i].second_end || found[i - 1].empty() || found[i] != found[i - 1]) continue;
      found[i - 1] = {found[i].front()};
      found[i].erase(found[i].begin());
    }
  }
  return found;
}

/// The header with all of the columns or, for the message, the row that comes closest.
TableHeader best_header(TextFile& file, const std::vector<Column>& wanted) {
  std::optional<TableHeader> closest;
  std::pair<Index, bool> best{-1, false};
  const auto header = find_header(file, [&](const TableHeader& row) {
    const Index found = std::ssize(wanted) - std::ranges::count(locate(row, wanted), Places());
    if (const std::pair score(found, row.names.size() > 1); score > best) {
      best = score;
      closest = row;
    }
    return found == std::ranges::count_if(wanted, is_given);
  });
  if (!closest)
    throw error_at(file.path(), 1, "the file is empty; a table starts with a row of column names");
  return header.value_or(*closest);
}

}  // namespace

void read_columns(TextFile& file, const std::vector<Column>& wanted, BadRecords& bad, Reporter& reporter,
                  const std::function<void(std::span<const std::string_view>)>& visit) {
  const TableHeader header = best_header(file, wanted);
  const std::vector<Places> places = locate(header, wanted);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (!is_given(wanted[i]) || places[i].size() == 1) continue;
    throw error_at(
        file.path(), header.lines_above + 1,
        fmt::format("the header has {} column '{}'; it reads '{:.200}'. Name the column in {}",
                    places[i].empty() ? "no" : "more than one", fmt::join(wanted[i].names, "' or '"),
                    fmt::to_string(fmt::join(header.names, "', '")), wanted[i].key));
  }
  if (header.lines_above > 0) {
    reporter.note(fmt::format("{}: the header is on line {}, and what stands above it is not read",
                              file.path().string(), header.lines_above + 1));
  }

  Table table(file, header, bad);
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
  file.report_invalid_bytes(reporter);
}

}  // namespace carl::tables
