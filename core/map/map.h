// A model's nodes in the plane, with their topics.
#pragma once

#include "core/map/neighbours.h"
#include "core/map/regions.h"
#include "core/run/context.h"

namespace carl {

struct MapSettings {
  Index max_points = 50'000;
  Index seed = 0;
};

struct Map {
  std::vector<NodeId> nodes;       ///< by point, in rising order
  std::vector<PointRange> ranges;  ///< by type
  Index blank = 0;                 ///< nodes left out because their vector is zero
  Index unsampled = 0;             ///< nodes left out past max_points

  TypeId lead = 0;  ///< the type among whose points all others are placed
  std::vector<Position> positions;
  Topics topics;                   ///< without their members
  std::vector<Label> labels;       ///< by topic
  std::vector<TopicId> subtopics;  ///< by point
  std::vector<Region> regions;
  /// The nearest points of each type in turn, by the cosine of the model's own vectors, as a search ranks.
  Neighbours nearest;

  /// kept_neighbours() of the lead type, on the map and in the principal plane; absent for a few points.
  struct Quality {
    double map = 0;
    double principal = 0;
  };
  std::optional<Quality> quality;
};

/// `types` is in rising order. The result does not depend on the number of threads.
Map make_map(const RunContext& context, const Model& model, const Topics& topics,
             std::span<const TypeId> types, const MapSettings& settings);

}  // namespace carl
