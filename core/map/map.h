// A model's nodes in the plane, in labelled clusters.
#pragma once

#include "core/map/labels.h"
#include "core/run/context.h"

namespace carl {

struct MapSettings {
  Index max_points = 50'000;
  Index seed = 0;
};

struct Regions {
  Partition partition;
  std::vector<Label> labels;  ///< by part
};

struct Map {
  std::vector<NodeId> nodes;       ///< by point, in rising order
  std::vector<PointRange> ranges;  ///< by type
  Index blank = 0;                 ///< nodes left out because their vector is zero
  Index unsampled = 0;             ///< nodes left out past max_points

  TypeId lead = 0;  ///< the type among whose points all others are placed
  std::vector<Position> positions;
  Regions clusters;
  Regions districts;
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
Map make_map(const RunContext& context, const Model& model, std::span<const TypeId> types,
             const MapSettings& settings);

}  // namespace carl
