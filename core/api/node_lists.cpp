// The files in which users list nodes.
#include <fmt/format.h>

#include "core/api/carl.h"
#include "core/io/table.h"
#include "core/text/strings.h"
#include "sampler/schema.h"

namespace carl {
namespace {

void read_entries(const std::string& path, const std::function<void(std::string_view)>& visit) {
  read_lines(path, [&](std::string_view line, Index) {
    std::string_view entry = trim(line);
    // A spreadsheet quotes "Witten, E."
    if (entry.size() > 1 && entry.front() == '"' && entry.back() == '"')
      entry = entry.substr(1, entry.size() - 2);
    if (!entry.empty()) visit(entry);
  });
}

}  // namespace

std::vector<std::string> read_candidates(const std::string& path) {
  std::vector<std::string> entries;
  read_entries(path, [&](std::string_view entry) { entries.emplace_back(entry); });
  return entries;
}

Seeds read_seeds(const std::string& path, const Engine& engine, Reporter& reporter) {
  Seeds seeds;
  read_entries(path, [&](std::string_view entry) {
    const bool has_minus = entry.starts_with('-');
    if (has_minus) entry = trim(entry.substr(1));
    std::vector<std::string>& list = has_minus ? seeds.unlike : seeds.like;
    list.push_back(engine.find(std::string(entry), &reporter).node);
  });
  return seeds;
}

std::vector<std::pair<std::string, std::string>> read_pairs(const std::string& path, const Engine& engine,
                                                            Reporter& reporter) {
  const std::vector<std::string> types = engine.types();
  const auto is_type = [&](const std::string& cell) {
    return std::ranges::any_of(types, [&](const std::string& name) { return same_name(name, cell); });
  };
  const auto is_node = [&](const std::string& cell) {
    return cell.find(':') != std::string::npos && is_type(cell.substr(0, cell.find(':')));
  };
  TextFile file(path);
  std::optional<TableHeader> header = find_header(file, [&](const TableHeader& line) {
    const std::vector<std::string>& cells = line.names;
    return cells.size() >= 2 &&
           ((is_type(cells[0]) && is_type(cells[1])) || is_node(cells[0]) || is_node(cells[1]));
  });
  if (!header)
    throw InputError(fmt::format(
        "{}: no line has two nodes as TYPE:ID, and none names the types of two columns, as '{},{}' would",
        path, types.front(), types.back()));
  if (header->lines_above > 0)
    reporter.note(fmt::format("{}: the pairs start at line {}, and what is above is not used", path,
                              header->lines_above + 1));

  std::vector<std::pair<std::string, std::string>> pairs;
  std::array<std::string, 2> prefixes;
  const auto add = [&](std::string_view first, std::string_view second, Index line) {
    try {
      std::string from = engine.find(prefixes[0] + std::string(first), &reporter).node;
      pairs.emplace_back(std::move(from), engine.find(prefixes[1] + std::string(second), &reporter).node);
    } catch (const InputError& error) {
      throw error_at(path, line, error.what());
    }
  };
  if (is_type(header->names[0])) {
    prefixes = {header->names[0] + ':', header->names[1] + ':'};
  } else {
    add(header->names[0], header->names[1], header->lines_above + 1);
    header->names[0] = "first";  // or the same pair would later be taken for a repeated header
  }
  BadRecords bad(false);
  for (Table table(file, *header, bad); table.next();) {
    if (const auto cause = table.misfit()) throw error_at(path, table.line(), *cause);
    add(table.cell(0), table.cell(1), table.line());
  }
  return pairs;
}

}  // namespace carl
