// Where the topics lie on a map.
#pragma once

#include "core/map/position.h"
#include "core/topics/labels.h"

namespace carl {

/// A topic that has points on the map.
struct Region {
  TopicId topic = kNoTopic;
  Position centre;  ///< the place of a point near its middle
};

/// For the topics and the subtopics, in their order. Both lists are by point.
std::vector<Region> regions_of(const Topics& topics, std::span<const TopicId> subtopics,
                               std::span<const Position> positions);

}  // namespace carl
