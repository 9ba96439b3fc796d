#pragma once

#include "core/map/neighbours.h"
#include "core/map/position.h"

namespace carl {

/// Parts are numbered from the largest down, and none is empty.
struct Partition {
  std::vector<int> part_of;       ///< by point
  std::vector<Position> centres;  ///< by part: the place of a point near its middle

  [[nodiscard]] int size() const { return static_cast<int>(centres.size()); }
};

/// Cuts the plane into small districts by k-means.
Partition find_districts(std::span<const Position> positions);

inline constexpr int kMaxClusters = 24;

/// Joins the districts whose points name each other as neighbours, while that raises modularity or there are
/// more than kMaxClusters. So a cluster is both a community of the neighbour graph and a region of the map.
Partition find_clusters(const Partition& districts, std::span<const Position> positions,
                        const Neighbours& neighbours);

}  // namespace carl
