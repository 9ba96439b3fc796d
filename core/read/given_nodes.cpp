#include "core/read/given_nodes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "core/model/arcs.h"
#include "core/text/strings.h"
#include "kernels/error.h"

namespace carl {
namespace {

ArcId arc_named(const Topology& model, TypeId type, std::string_view name) {
  const bool back = name.starts_with('~');
  std::vector<std::string> known;
  for (int r = 0; r < std::ssize(model.relations); ++r) {
    const Relation& relation = model.relations[r];
    if (relation.from != type && relation.to != type) continue;
    if (same_name(relation.name, name.substr(back ? 1 : 0)) && (!back || relation.to == type))
      return arc_of(r, back || relation.from != type);
    known.push_back(relation.name);
  }
  throw InputError(fmt::format("the type {} has no relation '{:.60}'; it has {}", model.types.name(type),
                               name, fmt::join(known, ", ")));
}

}  // namespace

Network network_of(const Topology& model, std::span<const GivenNode> given) {
  if (given.empty()) throw InputError("give at least one new node");
  Network network;
  network.nodes.resize(model.types.size());
  for (const Relation& relation : model.relations)
    network.relations.push_back({relation.name, relation.from, relation.to, {}});
  std::vector<TextMap<Row>> rows(model.types.size());
  const auto row_of = [&](TypeId type, std::string_view typed) {
    const std::string id(trim(typed));
    if (id.empty() || id != one_line(id))
      throw InputError("an id may not be empty, or hold a tab or a line break");
    const auto [entry, added] = rows[type].try_emplace(id, static_cast<Row>(rows[type].size()));
    if (added) network.nodes[type].add(id, "", kNoTime);
    return entry->second;
  };

  std::vector<std::pair<TypeId, Row>> places;
  for (const GivenNode& node : given) {
    const TypeId type = model.types.find(node.type);
    const std::string id = !node.id.empty() ? node.id
                           : places.empty() ? "new"
                                            : fmt::format("new{}", places.size() + 1);
    NodeSet& nodes = network.nodes[type];
    const Row row = places.emplace_back(type, row_of(type, id)).second;
    if (row != nodes.described++) throw InputError(fmt::format("two new nodes have the id '{:.80}'", id));
    nodes.names[row] = one_line(node.name);
    nodes.times[row] = node.time;
    nodes.texts.push_back(node.text.empty() ? node.name : node.text);
  }
  std::set<std::tuple<int, Row, Row>> linked;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const auto [type, row] = places[i];
    for (const auto& [name, ids] : given[i].edges) {
      const ArcId arc = arc_named(model, type, name);
      Relation& relation = network.relations[arc / 2];
      for (const std::string& id : ids) {
        Edge edge{row, row_of(is_reversed(arc) ? relation.from : relation.to, id), 1, given[i].time};
        if (is_reversed(arc)) std::swap(edge.from, edge.to);
        if (linked.emplace(arc / 2, edge.from, edge.to).second) relation.edges.push_back(edge);
      }
    }
  }
  CorpusBuilder texts(1);
  for (TypeId type = 0; type < model.types.size(); ++type) {
    NodeSet& nodes = network.nodes[type];
    nodes.complete_columns();
    network.types.add(model.types.name(type), std::ssize(nodes.ids));
    for (Row row{}; row < std::ssize(nodes.ids); ++row) texts.add(std::string(entry_of(nodes.texts, row)));
  }
  network.corpus = std::move(texts).finish();
  return network;
}

}  // namespace carl
