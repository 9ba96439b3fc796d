#include "core/read/tables/columns.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "core/io/frame.h"
#include "core/io/other_formats.h"
#include "core/io/table.h"
#include "core/read/tables/edge_list.h"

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

bool has_all(const TableHeader& header, const std::vector<Column>& wanted) {
  return std::ssize(wanted) - std::ranges::count(locate(header, wanted), Places()) ==
         std::ranges::count_if(wanted, is_given);
}

/// The header of an edge list that best_header would miss. Renames the wanted columns to fit it.
std::optional<TableHeader> edge_list_header(TextFile& file, std::vector<Column>& wanted) {
  const auto is_place = [](const Column& column) {
    return is_number(column.names.front()) && column.names.front() != "0";
  };
  const bool by_places = is_place(wanted[0]) && is_place(wanted[1]);
  if (file.frame() != nullptr && by_places) return numbered_header(file.frame()->columns.size());
  const auto rows = look_at_first_rows(file);
  if (!rows) return {};
  TableHeader header = rows->bare;
  if (by_places) {
    // With the places given, the first row is passed over only if it is surely a header.
    const TableHeader first{rows->first};
    const bool named =
        (first.find("from") && first.find("to")) || (first.find("source") && first.find("target"));
    header.lines_above += named || rows->only_later_are_numbers ? 1 : 0;
    return header;
  }
  if (TableHeader first{rows->first, header.separator, header.lines_above}; has_all(first, wanted))
    return first;
  if (find_header(file,
                  [&](const TableHeader& row) { return !is_comment(row.names[0]) && has_all(row, wanted); }))
    return {};
  if (rows->comment.size() == header.names.size() && has_all({rows->comment}, wanted)) {
    header.names = rows->comment;
    return header;
  }
  // Ends that the config has named must be found by those names.
  if (!rows->first_is_edge || wanted[0].names.size() == 1) return {};
  wanted[0].names = {"1"};
  wanted[1].names = {"2"};
  return header;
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

void read_columns(TextFile& file, std::vector<Column> wanted, BadRecords& bad, Reporter& reporter,
                  const std::function<void(std::span<const std::string_view>)>& visit) {
  refuse_other_formats(file);
  const bool of_edges = wanted[1].second_end;
  const std::optional<TableHeader> of_list = of_edges ? edge_list_header(file, wanted) : std::nullopt;
  const TableHeader header = of_list ? *of_list : best_header(file, wanted);
  const std::vector<Places> places = locate(header, wanted);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (!is_given(wanted[i]) || places[i].size() == 1) continue;
    const std::string fault =
        header.written
            ? fmt::format("the header has {} column '{}'; it reads '{:.200}'. Name the column in {}{}",
                          places[i].empty() ? "no" : "more than one", fmt::join(wanted[i].names, "' or '"),
                          fmt::to_string(fmt::join(header.names, "', '")), wanted[i].key,
                          of_edges && i < 2 ? ", or give [1, 2] there if the table has no header" : "")
            : fmt::format("the table has {} and no header, so {} must be the number of one, not '{}'",
                          counted(std::ssize(header.names), "column"), wanted[i].key,
                          wanted[i].names.front());
    throw error_at(file.path(), header.lines_above + 1, fault);
  }
  if (!header.written) {
    reporter.note(fmt::format("{}: the rows start on line {}, and columns {} and {} of {} are the ends",
                              file.path().string(), header.lines_above + 1, places[0].front() + 1,
                              places[1].front() + 1, header.names.size()));
  } else if (header.lines_above > 0) {
    reporter.note(fmt::format("{}: the header is on line {}, and what stands above it is not read",
                              file.path().string(), header.lines_above + 1));
  }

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
