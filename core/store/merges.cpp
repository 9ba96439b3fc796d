#include "core/store/merges.h"

#include <fmt/format.h>

#include <set>

#include "core/io/output_file.h"
#include "core/network/known.h"
#include "core/text/strings.h"

namespace carl {
std::string id_cell(const std::string& id) {
  if (id.find('"') == std::string::npos || id.find_first_of("=+-@") == 0) return tsv_cell(id);
  return csv_cell(id);
}

void write_merges(const Topology& network, const std::filesystem::path& folder) {
  KnownNodes known(network);
  std::vector<std::string> lines{"type\talias\tid"};
  for (TypeId type = 0; type < network.types.size(); ++type) {
    const std::string& name = network.types.name(type);
    const NodeSet& nodes = network.nodes[type];
    std::set<std::pair<Row, std::string>> merges;
    for (Row row{}; row < std::ssize(nodes.mentions); ++row) {
      for (std::string& alias : aliases_of(nodes, row)) merges.emplace(row, std::move(alias));
    }
    for (const Alias& alias : network.aliases) {
      if (alias.type == name && alias.paper.empty())
        merges.emplace(known.find_any(name, alias.id), alias.alias);
    }
    for (const auto& [row, alias] : merges) {
      if (row != kNoRow && known.find(type, alias) == kNoRow)
        lines.push_back(fmt::format("{}\t{}\t{}", name, id_cell(alias), id_cell(nodes.ids[row])));
    }
  }
  write_lines(folder / kMergesFile, lines);
}

}  // namespace carl
