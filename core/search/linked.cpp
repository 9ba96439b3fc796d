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

/// Documents, such as papers or films, have text or dates of their own. People and venues have neither.
bool is_document_type(const Model& model, TypeId type) {
  return model.has_text(type) ||
         std::ranges::any_of(model.nodes[type].times, [](float time) { return !std::isnan(time); });
}

/// Whether to leave out not only the query's neighbours of this type, but their partners too: for a paper,
/// its authors and also their co-authors.
bool excludes_partners(ModelIndex& index, const Query& query, TypeId type) {
  const Model& model = index.model();
  if (type == query.type || is_document_type(model, type)) return false;
  // The relation's direction tells who makes what: it runs from an author to a paper.
  const bool makes_query = std::ranges::any_of(model.relations, [&](const Relation& relation) {
    return relation.from == type && relation.to == query.type;
  });
  const bool query_is_document = !query.node || is_document_type(model, query.type);
  // A document's makers count even where they are few enough to be hubs, as in one lab's papers. Its other
  // neighbours count unless they are hubs, so a film's cast does and its genres do not.
  if (query_is_document) return makes_query || !index.is_hub(type);
  // Any other node may have makers too, unless it is a hub: the members of a team, but not of a country.
  return makes_query && !index.is_hub(query.type);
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
  if (!joined || !excludes_partners(index, query, type)) {
    const bool peers = !joined && type == query.type;
    notes.push_back("left out its " + counted(std::ssize(linked), (peers ? "co-" : "linked ") + noun));
    return linked;
  }

  Nodes with_partners = step(index, step(index, linked), type);
  with_partners.insert(with_partners.end(), linked.begin(), linked.end());
  with_partners = distinct(std::move(with_partners));
  notes.push_back(fmt::format("left out its {}{} and their {}", counted(std::ssize(linked), noun),
                              some_names(index, linked),
                              counted(std::ssize(with_partners) - std::ssize(linked), "co-" + noun)));
  return with_partners;
}

}  // namespace carl
