#include "core/topics/merging.h"

#include <cmath>
#include <numeric>
#include <tuple>

#include "core/model/vector_math.h"
#include "core/topics/k_means.h"
#include "kernels/eigen_view.h"

namespace carl {
namespace {

/// Each point links its own cluster with every cluster, by 1 for its own and by less for one that is further.
Eigen::MatrixXd border_links(Backend& cpu, const HostMatrix& points, const HostMatrix& centres) {
  constexpr float kBorderWidth = 0.12F;  // as a difference of squared distances between unit vectors
  HostMatrix nearness = HostMatrix::zeros(points.rows, centres.rows);
  std::vector<int> cluster_of(points.rows);
  with_distances(cpu, points, centres, [&](Index point, std::span<const float> distances) {
    cluster_of[point] = nearest_of(distances);
    const Eigen::Map<const Eigen::ArrayXf> all(distances.data(), centres.rows);
    view(nearness).row(point) = ((all[cluster_of[point]] - all) / kBorderWidth).exp();
    set_length(nearness.row(point), 1);
  });
  HostMatrix sums = HostMatrix::zeros(centres.rows, centres.rows);
  for (Index point = 0; point < points.rows; ++point)
    add_scaled(sums.row(cluster_of[point]), 1, nearness.row(point));
  return (view(sums) + view(sums).transpose()).cast<double>();
}

}  // namespace

std::vector<int> merge_clusters(Backend& cpu, const HostMatrix& points, const HostMatrix& centres) {
  constexpr double kLeastDegree = 1e-9;  // for a cluster with no point
  Eigen::MatrixXd links = border_links(cpu, points, centres);
  Eigen::VectorXd degrees = links.rowwise().sum().cwiseMax(kLeastDegree);
  const double total = degrees.sum();

  std::vector<int> group_of(centres.rows);
  std::iota(group_of.begin(), group_of.end(), 0);
  for (std::vector<int> left = group_of; left.size() > 1;) {
    // Links as a multiple of those that chance would give; above 1, joining raises modularity.
    std::tuple<double, int, int> best;
    for (const int b : left) {
      for (const int a : left) {
        if (a < b) best = std::max(best, {links(a, b) * total / (degrees[a] * degrees[b]), a, b});
      }
    }
    const auto [lift, kept, gone] = best;
    if (lift <= 1 && left.size() <= kMostTopics) break;
    links.row(kept) += links.row(gone);
    links.col(kept) += links.col(gone);
    degrees[kept] += degrees[gone];
    std::ranges::replace(group_of, gone, kept);
    std::erase(left, gone);
  }
  return group_of;
}

}  // namespace carl
