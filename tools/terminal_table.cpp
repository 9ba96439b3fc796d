#include "tools/terminal_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "core/text/strings.h"
#include "core/text/text_width.h"

namespace carl {
namespace {

struct NumberColumn {
  [[nodiscard]] int width() const { return std::ranges::max(cells, {}, &std::string::size).size(); }

  std::vector<std::string> cells;  ///< the heading first
};

/// Those that any hit has a value for.
std::vector<NumberColumn> number_columns(std::span<const Engine::Hit> hits) {
  std::vector<NumberColumn> columns;
  const auto add = [&](const std::string& heading, const auto& value_of) {
    if (std::ranges::none_of(hits, [&](const Engine::Hit& hit) { return value_of(hit).has_value(); })) return;
    NumberColumn& column = columns.emplace_back(NumberColumn{{heading}});
    for (const Engine::Hit& hit : hits) {
      const auto value = value_of(hit);
      column.cells.push_back(value ? fmt::to_string(*value) : "");
    }
  };
  const Engine::Hit& first = hits.front();
  const bool are_documents =
      std::ranges::any_of(hits, [](const Engine::Hit& hit) { return !hit.description.empty(); });
  add("score", [](const Engine::Hit& hit) { return std::optional(fmt::format("{:.2f}", hit.score)); });
  if (are_documents) {
    add("year", [](const Engine::Hit& hit) { return hit.year; });
    add("cited here", [](const Engine::Hit& hit) { return hit.citations; });
  } else {
    add(plural_of(first.linked_to), [](const Engine::Hit& hit) { return std::optional(hit.links); });
    add("last year", [](const Engine::Hit& hit) { return hit.last_year; });
  }
  return columns;
}

/// A document's authors, venue and so on.
std::vector<std::string> lines_of_links(const Engine::Hit& hit) {
  std::vector<std::string> lines;
  for (const auto& [label, names] : hit.linked) {
    if (!names.empty()) lines.push_back(fmt::format("{}", fmt::join(names, "; ")));
  }
  return lines;
}

std::vector<std::string> lines_of_reason(const Engine::Reason& reason) {
  if (reason.lines.empty()) return {reason.text()};
  std::vector<std::string> lines;
  for (const auto& [heading, nodes] : reason.lines) {
    std::string& line = lines.emplace_back(heading);
    for (std::size_t i = 0; i < nodes.size(); ++i) line.append(i == 0 ? ": " : "; ").append(nodes[i].name);
  }
  return lines;
}

std::string line_of_id(const Engine::Hit& hit) {
  return printable(hit.node()) + (hit.topic.empty() ? "" : ", in topic " + hit.topic);
}

/// Its authors, its DOI and its reasons.
std::vector<std::string> lines_below(const Engine::Hit& hit, bool in_full) {
  constexpr std::size_t kBriefReasons = 3;
  std::vector<std::string> lines = lines_of_links(hit);
  if (in_full && !hit.doi.empty() && hit.doi != hit.id) lines.push_back("doi:" + hit.doi);
  std::vector<std::string> reasons = lines_of_reason(hit.reason);
  if (!in_full) reasons.resize(std::min(reasons.size(), kBriefReasons));
  lines.insert(lines.end(), reasons.begin(), reasons.end());
  return lines;
}

}  // namespace

int terminal_width() {
  constexpr int kUsual = 80;
  int width = 0;
  if (const char* const given = std::getenv("COLUMNS"))
    std::from_chars(given, given + std::strlen(given), width);
  if (winsize size{}; width <= 0 && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0) width = size.ws_col;
  return width > 0 ? width : kUsual;
}

std::string terminal_table(std::span<const Engine::Hit> hits, int width, bool in_full) {
  constexpr int kLeastRoom = 20;
  if (hits.empty()) return "";
  const std::vector<NumberColumn> columns = number_columns(hits);
  const auto numbers_of = [&](std::size_t row) {
    std::string cells;
    for (const NumberColumn& column : columns)
      cells += fmt::format("{:>{}}  ", column.cells[row], column.width());
    return cells;
  };
  std::string table = numbers_of(0) + hits.front().type + '\n';
  // The name has a column of its own. What follows starts beside the scores, where there is more room.
  const int name_at = static_cast<int>(numbers_of(0).size());
  const int rest_at = columns.front().width() + 2;
  const auto add_lines = [&](const std::string& text, int at, std::string opening, bool whole) {
    const int room = std::max(width - at, kLeastRoom);
    for (const std::string& line :
         whole ? wrapped(printable(text), room) : std::vector{cut_to_width(printable(text), room)})
      table += fmt::format("{:{}}{}\n", std::exchange(opening, ""), at, line);
  };
  for (std::size_t row = 0; const Engine::Hit& hit : hits) {
    add_lines(hit.name.empty() ? hit.id : hit.name, name_at, numbers_of(++row), true);
    if (hit.id != hit.name && !hit.name.empty())
      table += fmt::format("{:{}}{}\n", "", rest_at, line_of_id(hit));
    for (const std::string& line : lines_below(hit, in_full)) add_lines(line, rest_at, "", in_full);
    if (hit.abstract && !hit.abstract->empty()) add_lines("Abstract: " + *hit.abstract, rest_at, "", true);
    if (row < hits.size()) table += '\n';
  }
  return table;
}

}  // namespace carl
