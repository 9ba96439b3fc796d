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

class GivenNetwork {
 public:
  explicit GivenNetwork(const Topology& model) : model_(model), rows_(model.types.size()) {
    network_.nodes.resize(model.types.size());
    for (const Relation& relation : model.relations)
      network_.relations.push_back({relation.name, relation.from, relation.to, {}});
  }

  Row add_node(const GivenNode& node, const std::string& id) {
    const TypeId type = model_.types.find(node.type);
    NodeSet& nodes = network_.nodes[type];
    const Row row = row_of(type, id);
    if (row != nodes.described) throw InputError(fmt::format("two new nodes have the id '{:.80}'", id));
    ++nodes.described;
    nodes.names[row] = one_line(node.name);
    nodes.times[row] = node.time;
    nodes.texts.push_back(node.text.empty() ? node.name : node.text);
    return row;
  }

  void add_edges(const GivenNode& node, Row row) {
    for (const auto& [name, ids] : node.edges) {
      const ArcId arc = arc_named(model_, model_.types.find(node.type), name);
      Relation& relation = network_.relations[relation_of(arc)];
      for (const std::string& id : ids) {
        Edge edge{row, row_of(is_reversed(arc) ? relation.from : relation.to, id), 1, node.time};
        if (is_reversed(arc)) std::swap(edge.from, edge.to);
        if (linked_.emplace(relation_of(arc), edge.from, edge.to).second) relation.edges.push_back(edge);
      }
    }
  }

  Network finish() && {
    CorpusBuilder texts(1);
    for (TypeId type = 0; type < model_.types.size(); ++type) {
      NodeSet& nodes = network_.nodes[type];
      nodes.complete_columns();
      network_.types.add(model_.types.name(type), std::ssize(nodes.ids));
      for (Row row{}; row < std::ssize(nodes.ids); ++row) texts.add(std::string(entry_of(nodes.texts, row)));
    }
    network_.corpus = std::move(texts).finish();
    return std::move(network_);
  }

 private:
  /// Adds the node if it is new.
  Row row_of(TypeId type, std::string_view typed) {
    const std::string id(trim(typed));
    if (id.empty() || id != one_line(id))
      throw InputError("an id may not be empty, or hold a tab or a line break");
    const auto [entry, added] = rows_[type].try_emplace(id, static_cast<Row>(rows_[type].size()));
    if (added) network_.nodes[type].add(id, "", kNoTime);
    return entry->second;
  }

  const Topology& model_;
  Network network_;
  std::vector<TextMap<Row>> rows_;  ///< by type
  std::set<std::tuple<int, Row, Row>> linked_;
};

}  // namespace

Network network_of(const Topology& model, std::span<const GivenNode> given) {
  if (given.empty()) throw InputError("give at least one new node");
  GivenNetwork network(model);
  // The described nodes take the first rows, before any that only an edge names.
  std::vector<Row> rows;
  for (const GivenNode& node : given) {
    const std::string spare_id = rows.empty() ? "new" : fmt::format("new{}", rows.size() + 1);
    rows.push_back(network.add_node(node, node.id.empty() ? spare_id : node.id));
  }
  for (std::size_t i = 0; i < given.size(); ++i) network.add_edges(given[i], rows[i]);
  return std::move(network).finish();
}

}  // namespace carl
