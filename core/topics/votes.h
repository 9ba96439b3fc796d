// Sorts nodes into groups by those that they are linked to.
#pragma once

#include "core/model/model.h"

namespace carl {

struct Vote {
  NodeId node{};
  std::int32_t group = 0;
  float weight = 0;

  auto operator<=>(const Vote&) const = default;
};

/// Each voting node's heaviest group, and -1 for the other nodes. The lower group wins a tie.
std::vector<std::int32_t> elect(std::vector<Vote> votes, Index nodes);

/// By node. One of another type than the topics' takes the topic that most of its neighbours have, as an
/// author does that of their papers, and then their commonest subtopic within it. With no such neighbour it
/// has none.
std::vector<TopicId> subtopics_of_nodes(const Model& model, const Topics& topics);

}  // namespace carl
