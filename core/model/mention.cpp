#include "core/model/mention.h"
#include "core/model/distinct.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace carl {
namespace {

Mention plain_mention(const NodeSet& nodes, Row row) {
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

std::vector<Mention> mentions_of(const NodeSet& nodes, Row row) {
  std::vector<Mention> mentions;
  for (const auto line : std::views::split(entry_of(nodes.mentions, row), '\n')) {
    Mention named;
    const std::array parts{&named.id, &named.name, &named.source, &named.orcid};
    std::size_t count = 0;
    for (const auto part : std::views::split(line, '\t') | std::views::take(parts.size()))
      parts[count++]->assign(part.begin(), part.end());
    mentions.push_back(std::move(named));
  }
  if (mentions.empty()) mentions.push_back(plain_mention(nodes, row));
  return mentions;
}

void set_mentions(NodeSet& nodes, Row row, std::vector<Mention> mentions) {
  sort_distinct(mentions);
  std::string& entry = nodes.mentions[row];
  entry.clear();
  if (mentions.size() == 1) {
    Mention plain = plain_mention(nodes, row);
    if (mentions.front().name.empty()) plain.name.clear();  // a paper's mentions do not repeat its title
    if (mentions.front() == plain) return;
  }
  for (const auto& [id, name, source, orcid] : mentions)
    entry += fmt::format("{}{}\t{}\t{}\t{}", entry.empty() ? "" : "\n", id, name, source, orcid);
}

void set_id(NodeSet& nodes, Row row, std::string id) {
  if (id == nodes.ids[row]) return;
  std::vector<Mention> mentions = mentions_of(nodes, row);
  nodes.ids[row] = std::move(id);
  if (nodes.mentions.size() < nodes.ids.size()) nodes.mentions.resize(nodes.ids.size());
  set_mentions(nodes, row, std::move(mentions));
}

std::vector<std::string> aliases_of(const NodeSet& nodes, Row row) {
  std::vector<std::string> aliases;
  if (entry_of(nodes.mentions, row).empty()) return aliases;
  for (Mention& named : mentions_of(nodes, row)) {
    if (named.id != nodes.ids[row] && (aliases.empty() || aliases.back() != named.id))
      aliases.push_back(std::move(named.id));
  }
  return aliases;
}

}  // namespace carl
