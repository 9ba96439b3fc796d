// Clusters of vectors. The back end must be the CPU's, and no result depends on its number of threads.
#pragma once

#include <functional>

#include "kernels/host_matrix.h"

namespace carl {

struct Clustering {
  HostMatrix centres;           ///< that of an empty cluster is where it last was
  std::vector<int> cluster_of;  ///< by point
  double squares = 0;           ///< of the points' distances from their centres
};

/// By Lloyd's iteration from a k-means++ start. There must be at least one point.
Clustering k_means(Backend& cpu, const HostMatrix& points, int clusters, int most_rounds, Random random);

/// Calls visit(point, its squared distance from each centre) for each point, from several threads.
void with_distances(Backend& cpu, const HostMatrix& points, const HostMatrix& centres,
                    const std::function<void(Index, std::span<const float>)>& visit);

/// The place of the first of the least.
int nearest_of(std::span<const float> distances);

}  // namespace carl
