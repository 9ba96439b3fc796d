#include "core/model/public_rows.h"

namespace carl {

std::vector<std::string> public_ids(const NodeSet& nodes) {
  std::vector<std::string> ids;
  each_public_row(
      nodes, [&](Row row) { ids.push_back(nodes.ids[row]); },
      [&](const AliasRow& alias) { ids.push_back(alias.id); });
  return ids;
}

std::vector<float> public_vectors(const Model& model, TypeId type) {
  const NodeSet& nodes = model.nodes[type];
  std::vector<float> values;
  values.reserve((nodes.ids.size() + nodes.alias_rows.size()) * model.vectors.cols());
  const auto add = [&](std::span<const float> vector) {
    values.insert(values.end(), vector.begin(), vector.end());
  };
  each_public_row(
      nodes, [&](Row row) { add(model.vectors.row(model.types.node(type, row))); },
      [&](const AliasRow& alias) { add(alias.vector); });
  return values;
}

std::string successor_key(const Topology& network, const AliasRow& alias) {
  if (alias.successor == kNoRow) return "";
  return network.types.name(alias.type) + ':' + network.nodes[alias.type].ids[alias.successor];
}

Index public_row(const NodeSet& nodes, Row row) {
  const std::vector<AliasRow>& aliases = nodes.alias_rows;
  const auto comes_before = [&](const AliasRow& alias) {
    return alias.row - (&alias - aliases.data()) <= row;
  };
  return row + (std::ranges::partition_point(aliases, comes_before) - aliases.begin());
}

}  // namespace carl
