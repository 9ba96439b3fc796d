#pragma once

#include "kernels/host_matrix.h"

namespace carl {

inline constexpr int kMostTopics = 24;

/// Joins the small clusters that share many points along their borders, while that raises modularity or there
/// are more than kMostTopics groups. Returns the group of each cluster, which is named after one of its own.
std::vector<int> merge_clusters(Backend& cpu, const HostMatrix& points, const HostMatrix& centres);

}  // namespace carl
