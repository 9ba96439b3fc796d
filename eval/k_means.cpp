#include "eval/k_means.h"

#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "kernels/eigen_view.h"
#include "sampler/parallel.h"

namespace carl::eval {
namespace {

struct Clustering {
  std::vector<int> cluster_of;
  double squares = 0;  ///< of the distances from the centres
};

/// Each centre is a point, drawn by its squared distance from the earlier ones.
RowMajor first_centres(const HostMatrix& points, int clusters, Random random) {
  RowMajor centres(clusters, points.cols);
  Eigen::ArrayXd squares = Eigen::ArrayXd::Ones(points.rows);
  for (int cluster = 0; cluster < clusters; ++cluster) {
    double left = random.uniform() * squares.sum();
    Index row = 0;
    for (; row + 1 < points.rows && left >= squares[row]; ++row) left -= squares[row];
    centres.row(cluster) = view(points).row(row);
    const Eigen::ArrayXd own =
        (view(points).rowwise() - centres.row(cluster)).rowwise().squaredNorm().cast<double>();
    squares = cluster == 0 ? own : squares.min(own);
  }
  return centres;
}

Clustering settle(const HostMatrix& points, RowMajor centres) {
  constexpr int kMostRounds = 100;
  constexpr double kLeastFall = 1e-5;  // of the squares, as a share of them
  const double lengths = view(points).cast<double>().squaredNorm();
  Clustering found{std::vector<int>(points.rows), std::numeric_limits<double>::infinity()};
  for (int round = 0; round < kMostRounds; ++round) {
    RowMajor distances = -2 * view(points) * centres.transpose();  // but for the point's own square
    distances.rowwise() += centres.rowwise().squaredNorm().transpose();
    const double before = std::exchange(found.squares, lengths);
    std::vector<Index> sizes(centres.rows());
    for (Index row = 0; row < points.rows; ++row) {
      int& cluster = found.cluster_of[row];
      found.squares += distances.row(row).minCoeff(&cluster);
      // A running mean, which leaves the centre of an empty cluster where it was.
      centres.row(cluster) += (view(points).row(row) - centres.row(cluster)) / ++sizes[cluster];
    }
    if (before - found.squares <= kLeastFall * std::abs(found.squares)) break;
  }
  return found;
}

/// The entropy of the values, and the number of pairs of equal ones.
template <class Value>
std::pair<double, double> entropy_and_pairs(std::size_t count, const Value& value_at) {
  std::map<decltype(value_at(0)), double> sizes;
  for (std::size_t i = 0; i < count; ++i) ++sizes[value_at(i)];
  double entropy = 0;
  double pairs = 0;
  for (const auto& [value, size] : sizes) {
    entropy -= size / count * std::log(size / count);
    pairs += size * (size - 1) / 2;
  }
  return {entropy, pairs};
}

}  // namespace

std::vector<int> k_means(const HostMatrix& points, int clusters, RandomKey key, int threads) {
  std::vector<Clustering> runs(10);
  parallel_for(std::ssize(runs), 1, threads, [&](Index run, Index) {
    runs[run] = settle(points, first_centres(points, clusters, Random(key.fork(run))));
  });
  return std::ranges::min_element(runs, {}, &Clustering::squares)->cluster_of;
}

ClusterScores score_clusters(std::span<const int> classes, std::span<const int> clusters) {
  const std::size_t count = classes.size();
  const auto [of_classes, class_pairs] = entropy_and_pairs(count, [&](std::size_t i) { return classes[i]; });
  const auto [of_clusters, cluster_pairs] =
      entropy_and_pairs(count, [&](std::size_t i) { return clusters[i]; });
  const auto [joint, shared_pairs] =
      entropy_and_pairs(count, [&](std::size_t i) { return std::pair(classes[i], clusters[i]); });
  const double by_chance = class_pairs * cluster_pairs / (count * (count - 1.0) / 2);
  const double most = (class_pairs + cluster_pairs) / 2;
  return {std::max(0.0, 2 - 2 * joint / (of_classes + of_clusters)),
          most > by_chance ? (shared_pairs - by_chance) / (most - by_chance) : 1};
}

}  // namespace carl::eval
