#pragma once

#include "core/run/context.h"
#include "kernels/host_matrix.h"
#include "sampler/ragged.h"
#include "sampler/schema.h"

namespace carl {

/// A node's place among those on a map.
using Point = std::int32_t;

inline constexpr Point kNoPoint = -1;

/// The inverse of a list of nodes by point.
inline std::vector<Point> points_of_nodes(std::span<const NodeId> nodes, Index all) {
  std::vector<Point> points(all, kNoPoint);
  for (Point point = 0; point < std::ssize(nodes); ++point) points[nodes[point]] = point;
  return points;
}

struct PointRange {
  Point first = 0;
  Point count = 0;

  [[nodiscard]] Point end() const { return first + count; }
  [[nodiscard]] bool holds(Point point) const { return point >= first && point < end(); }
};

struct Neighbour {
  Point point = 0;
  float cosine = 0;
};

/// A list for each point, nearest first.
using Neighbours = Ragged<Neighbour>;

inline constexpr Index kMostForExactSearch = 4096;

/// For every row of `unit`, the k other rows in `among` with the largest cosine, or all that there are. The
/// search is exact among up to kMostForExactSearch rows. Among more, it looks only in the cells that lie
/// around each row.
Neighbours nearest_points(const RunContext& context, const HostMatrix& unit, PointRange among, Index k);

}  // namespace carl
