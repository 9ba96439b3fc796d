#include "core/model/naming.h"
#include "core/model/distinct.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace carl {
namespace {

Named plain_naming(const NodeSet& nodes, Row row) {
  const std::string& id = nodes.ids[row];
  return {id, nodes.names[row], std::string(id == nodes.names[row] ? "" : source_of(id, kOwnIds))};
}

}  // namespace

std::string_view source_of(std::string_view id, std::string_view otherwise) {
  static constexpr auto kPrefixes = std::to_array<std::array<std::string_view, 2>>(
      {{"https://openalex.org/", "openalex"}, {"2-s2.0-", "scopus"}, {"WOS:", "wos"}, {"~", "openreview"}});
  for (const auto& [prefix, source] : kPrefixes) {
    if (id.starts_with(prefix)) return source;
  }
  return otherwise;
}

std::vector<Named> namings_of(const NodeSet& nodes, Row row) {
  std::vector<Named> namings;
  for (const auto line : std::views::split(entry_of(nodes.namings, row), '\n')) {
    Named named;
    const std::array parts{&named.id, &named.name, &named.source, &named.orcid};
    std::size_t count = 0;
    for (const auto part : std::views::split(line, '\t') | std::views::take(parts.size()))
      parts[count++]->assign(part.begin(), part.end());
    namings.push_back(std::move(named));
  }
  if (namings.empty()) namings.push_back(plain_naming(nodes, row));
  return namings;
}

void set_namings(NodeSet& nodes, Row row, std::vector<Named> namings) {
  sort_distinct(namings);
  std::string& entry = nodes.namings[row];
  entry.clear();
  if (namings.size() == 1) {
    Named plain = plain_naming(nodes, row);
    if (namings.front().name.empty()) plain.name.clear();  // a paper's namings do not repeat its title
    if (namings.front() == plain) return;
  }
  for (const auto& [id, name, source, orcid] : namings)
    entry += fmt::format("{}{}\t{}\t{}\t{}", entry.empty() ? "" : "\n", id, name, source, orcid);
}

std::vector<std::string> aliases_of(const NodeSet& nodes, Row row) {
  std::vector<std::string> aliases;
  if (entry_of(nodes.namings, row).empty()) return aliases;
  for (Named& named : namings_of(nodes, row)) {
    if (named.id != nodes.ids[row] && (aliases.empty() || aliases.back() != named.id))
      aliases.push_back(std::move(named.id));
  }
  return aliases;
}

}  // namespace carl
