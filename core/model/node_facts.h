// What a model says about a node, besides its vector. Lists are indexed by node.
#pragma once

#include <optional>

#include "core/model/model.h"

namespace carl {

const std::string& id_of(const Model& model, NodeId node);
/// Its title or name, or else its id.
const std::string& name_of(const Model& model, NodeId node);
/// Its text, without the title that a paper's begins with.
std::string_view abstract_of(const Model& model, NodeId node);
/// Whether it was added after training.
bool is_new(const Model& model, NodeId node);

/// Calls visit(node, neighbour, edge) from both ends of every edge.
template <class Visit>
void for_each_link(const Model& model, Visit visit) {
  for (const Relation& relation : model.relations) {
    for (const Edge& edge : relation.edges) {
      const auto [from, to] = model.types.ends(relation, edge);
      visit(from, to, edge);
      visit(to, from, edge);
    }
  }
}

struct NodeHistory {
  Index links = 0;
  float first_time = kNoTime;  ///< its own time or, where it has none, that of its earliest edge
  float last_time = kNoTime;   ///< its own time or, where it has none, that of its latest edge

  [[nodiscard]] std::optional<int> last_year() const;
};
std::vector<NodeHistory> node_histories(const Model& model);

}  // namespace carl
