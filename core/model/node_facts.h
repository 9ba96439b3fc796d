// What an export says about a node, besides its vector. Lists are indexed by node.
#pragma once

#include <optional>

#include "core/model/model.h"

namespace carl {

const std::string& id_of(const Model& model, NodeId node);
/// Its title or name, or else its id.
const std::string& name_of(const Model& model, NodeId node);
/// Whether it was added after training.
bool is_new(const Model& model, NodeId node);

/// Calls visit(node, neighbour, edge) from both ends of every edge.
template <class Visit>
void for_each_link(const Model& model, Visit visit) {
  for (const Relation& relation : model.relations) {
    for (const Edge& edge : relation.edges) {
      const NodeId from = model.types.first(relation.from) + edge.from;
      const NodeId to = model.types.first(relation.to) + edge.to;
      visit(from, to, edge);
      visit(to, from, edge);
    }
  }
}

std::vector<Index> count_links(const Model& model);

/// A node's own year, or else that of its latest edge.
std::vector<std::optional<int>> years_of(const Model& model);

}  // namespace carl
