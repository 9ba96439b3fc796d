#include "core/search/linked.h"

#include <fmt/format.h>

#include <cmath>

namespace carl {
namespace {

using Nodes = std::vector<NodeId>;

/// In rising order, each once.
Nodes distinct(Nodes nodes) {
  std::ranges::sort(nodes);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
  return nodes;
}

/// One step on, to any type; or to one, and then not through a hub.
Nodes step(ModelIndex& index, const Nodes& nodes, std::optional<TypeId> to = {}) {
  const Graph& graph = index.graph();
  Nodes reached;
  for (const NodeId node : nodes) {
    const TypeId type = graph.types().type_of(node);
    if (to && index.is_hub(type)) continue;
    for (const Adjacency& edges : graph.leaving(type)) {
      if (to && edges.to() != *to) continue;
      reached.insert(reached.end(), edges.neighbours(node).begin(), edges.neighbours(node).end());
    }
  }
  return distinct(std::move(reached));
}

bool has_records(const Model& model, TypeId type) {
  return model.has_text(type) ||
         std::ranges::any_of(model.nodes[type].times, [](float time) { return !std::isnan(time); });
}

/// Whether nodes of `type` make the query, as authors do a paper, so that their partners are linked to it
/// too. A type from which the relation leads does so even if it is small enough to be a hub, as in one lab's
/// papers.
bool has_circle(ModelIndex& index, const Query& query, TypeId type) {
  const Model& model = index.model();
  if (type == query.type || has_records(model, type)) return false;
  const bool is_record = !query.node || has_records(model, query.type);
  const bool leads = std::ranges::any_of(model.relations, [&](const Relation& relation) {
    return relation.from == type && relation.to == query.type;
  });
  return leads ? is_record || !index.is_hub(query.type) : is_record && !index.is_hub(type);
}

std::string some_names(ModelIndex& index, const Nodes& nodes) {
  constexpr std::size_t kListed = 8;
  std::string names;
  for (std::size_t i = 0; i < std::min(nodes.size(), kListed); ++i) {
    const NodeView view(index, nodes[i]);
    names += fmt::format("{}{}", i > 0 ? "; " : "", view.name.empty() ? view.id : view.name);
  }
  return nodes.empty() ? "" : fmt::format(" ({}{})", names, nodes.size() > kListed ? "; ..." : "");
}

}  // namespace

Nodes linked_nodes(ModelIndex& index, Finder& finder, const Query& query, TypeId type,
                   std::vector<std::string>& notes) {
  const Model& model = index.model();
  const std::string& noun = model.types.name(type);
  Nodes neighbours = query.neighbours;
  if (query.node) {
    for (const Adjacency& edges : index.graph().leaving(query.type))
      std::ranges::copy(edges.neighbours(*query.node), std::back_inserter(neighbours));
  }
  for (const auto& [their_type, name] : query.strangers) {
    if (their_type != type) continue;
    const Nodes namesakes = finder.namesakes(type, name);
    neighbours.insert(neighbours.end(), namesakes.begin(), namesakes.end());
    notes.push_back(namesakes.empty() ? fmt::format("its {} '{}' is not in the model", noun, name)
                                      : fmt::format("its {} '{}' is taken to be {}{}", noun, name,
                                                    counted(std::ssize(namesakes), "namesake"),
                                                    some_names(index, namesakes)));
  }

  const bool joined = std::ranges::any_of(model.relations, [&](const Relation& relation) {
    return std::minmax(relation.from, relation.to) == std::minmax(query.type, type);
  });
  Nodes linked = joined ? distinct(std::move(neighbours)) : step(index, neighbours, type);
  std::erase_if(linked, [&](NodeId node) { return model.types.type_of(node) != type || node == query.node; });
  if (!joined || !has_circle(index, query, type)) {
    const bool peers = !joined && type == query.type;
    notes.push_back("left out its " + counted(std::ssize(linked), (peers ? "co-" : "linked ") + noun));
    return linked;
  }

  Nodes circle = step(index, step(index, linked), type);
  circle.insert(circle.end(), linked.begin(), linked.end());
  circle = distinct(std::move(circle));
  notes.push_back(fmt::format("left out its {}{} and their {}", counted(std::ssize(linked), noun),
                              some_names(index, linked),
                              counted(std::ssize(circle) - std::ssize(linked), "co-" + noun)));
  return circle;
}

}  // namespace carl
