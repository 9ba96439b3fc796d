#include "eval/cluster_scores.h"

#include <cmath>
#include <map>
#include <utility>

#include "core/run/device.h"
#include "core/topics/k_means.h"
#include "sampler/parallel.h"

namespace carl::eval {
namespace {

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

std::vector<int> tightest_clusters(const HostMatrix& points, int clusters, RandomKey key, int threads) {
  constexpr int kMostRounds = 100;
  std::vector<Clustering> runs(10);
  parallel_for(std::ssize(runs), 1, threads, [&](Index run, Index) {
    runs[run] = k_means(*open_cpu({1}), points, clusters, kMostRounds, Random(key.fork(run)));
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
