// Clusters of vectors, and how well they match given classes.
#pragma once

#include <span>
#include <vector>

#include "kernels/host_matrix.h"
#include "kernels/random.h"

namespace carl::eval {

/// The cluster of each row, in the tightest of ten runs of k-means.
std::vector<int> tightest_clusters(const HostMatrix& points, int clusters, RandomKey key, int threads);

struct ClusterScores {
  double nmi = 0;  ///< the mutual information, over the mean of the two entropies
  double ari = 0;  ///< the adjusted Rand index
};

/// There must be two classes or more.
ClusterScores score_clusters(std::span<const int> classes, std::span<const int> clusters);

}  // namespace carl::eval
