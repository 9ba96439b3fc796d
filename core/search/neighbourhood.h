// What a node is linked to, arranged for a reader.
#pragma once

#include "core/new_nodes/model_index.h"

namespace carl {

struct ListedNode {
  NodeId node{};
  Index shared = 0;  ///< for a partner, the neighbours that it shares
};

/// A node's neighbours in one relation, or its partners: those of its type that share a neighbour with it.
struct NeighbourList {
  std::string heading;
  std::optional<ArcId> arc;  ///< absent for partners
  TypeId type = 0;
  std::vector<ListedNode> neighbours{};  ///< in the order of Engine::profile
};

/// None is empty.
std::vector<NeighbourList> neighbour_lists(const ModelIndex& index, NodeId node);

using YearAndTopic = std::pair<std::optional<int>, TopicId>;
/// Counts its neighbours of the topics' type, such as an author's papers, by their years and broad topics.
std::map<YearAndTopic, Index> topics_by_year(const ModelIndex& index, NodeId node);

}  // namespace carl
