#include "core/map/clusters.h"

#include <cmath>
#include <limits>
#include <numeric>

namespace carl {
namespace {

constexpr Index kMaxDistricts = 200;
constexpr int kMeansRounds = 12;
constexpr int kVotingRounds = 3;
constexpr std::size_t kCentreSample = 200;
/// Counts as this many links between districts at no distance, so that unlinked ones join their nearest.
constexpr double kNearness = 1e-3;

std::vector<Position> means_of(const std::vector<int>& part_of, int parts,
                               std::span<const Position> positions) {
  std::vector<Position> means(parts);
  std::vector<Index> sizes(parts);
  for (std::size_t point = 0; point < positions.size(); ++point) {
    Position& mean = means[part_of[point]];
    mean += (positions[point] - mean) * (1.0F / ++sizes[part_of[point]]);
  }
  return means;
}

/// The member with the least summed root of its distances to the rest. A mean could lie between two islands.
Position heart_of(const std::vector<Position>& members) {
  std::vector<Position> sample;
  for (std::size_t i = 0; i < members.size(); i += 1 + members.size() / kCentreSample)
    sample.push_back(members[i]);
  return std::ranges::min(sample, {}, [&](Position at) {
    float sum = 0;
    for (const Position other : sample) sum += std::sqrt(std::sqrt((other - at).squared()));
    return sum;
  });
}

/// Renumbers the parts, and finds their centres.
Partition partition_of(std::vector<int> part_of, int parts, std::span<const Position> positions) {
  std::vector<Index> sizes(parts);
  for (const int part : part_of) ++sizes[part];
  std::vector<int> order(parts);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](int part) { return sizes[part]; });
  std::vector<int> rank(parts);
  for (int i = 0; i < parts; ++i) rank[order[i]] = i;
  for (int& part : part_of) part = rank[part];
  parts -= static_cast<int>(std::ranges::count(sizes, 0));

  std::vector<std::vector<Position>> members(parts);
  for (std::size_t point = 0; point < positions.size(); ++point)
    members[part_of[point]].push_back(positions[point]);
  std::vector<Position> centres(parts);
  std::ranges::transform(members, centres.begin(), heart_of);
  return {std::move(part_of), std::move(centres)};
}

/// Each point's nearest of the sites so far.
struct Assignment {
  explicit Assignment(std::span<const Position> all)
      : positions(all), site_of(all.size()), distances(all.size(), std::numeric_limits<float>::infinity()) {}

  void offer(int site, Position at) {
    for (std::size_t point = 0; point < positions.size(); ++point) {
      const float distance = (positions[point] - at).squared();
      if (distance < distances[point]) site_of[point] = site;
      distances[point] = std::min(distances[point], distance);
    }
  }

  std::span<const Position> positions;
  std::vector<int> site_of;
  std::vector<float> distances;
};

/// The cluster of each district, named after one of its districts.
std::vector<int> join(const Partition& districts, const Neighbours& neighbours) {
  const int count = districts.size();
  std::vector links(count, std::vector<double>(count));
  for (Point point = 0; point < neighbours.size(); ++point) {
    for (const Neighbour& neighbour : neighbours[point]) {
      ++links[districts.part_of[point]][districts.part_of[neighbour.point]];
      ++links[districts.part_of[neighbour.point]][districts.part_of[point]];
    }
  }
  std::vector<double> degrees(count);
  for (int a = 0; a < count; ++a) {
    for (int b = 0; b < count; ++b) {
      degrees[a] += links[a][b];
      links[a][b] += kNearness / (1 + (districts.centres[a] - districts.centres[b]).squared());
    }
  }
  const double total = std::accumulate(degrees.begin(), degrees.end(), 0.0);

  std::vector<int> cluster_of(count);
  std::iota(cluster_of.begin(), cluster_of.end(), 0);
  for (std::vector<int> left = cluster_of; left.size() > 1;) {
    // Links as a multiple of those that chance would give; above 1, joining raises modularity.
    std::tuple<double, int, int> best;
    for (const int a : left) {
      for (const int b : left) {
        if (a < b) best = std::max(best, {links[a][b] * total / (degrees[a] * degrees[b]), a, b});
      }
    }
    const auto [lift, kept, gone] = best;
    if (lift <= 1 && left.size() <= kMaxClusters) break;
    for (const int other : left) links[other][kept] = links[kept][other] += links[gone][other];
    degrees[kept] += degrees[gone];
    std::ranges::replace(cluster_of, gone, kept);
    std::erase(left, gone);
  }
  return cluster_of;
}

/// Each point takes the commonest part among itself and its neighbours, which undoes the straight borders.
std::vector<int> vote(const std::vector<int>& part_of, int parts, const Neighbours& neighbours) {
  std::vector<int> winners = part_of;
  std::vector<int> votes(parts);
  for (Point point = 0; point < neighbours.size(); ++point) {
    std::ranges::fill(votes, 0);
    ++votes[part_of[point]];
    for (const Neighbour& neighbour : neighbours[point]) {
      const int part = part_of[neighbour.point];
      if (++votes[part] > votes[winners[point]]) winners[point] = part;
    }
  }
  return winners;
}

}  // namespace

Partition find_districts(std::span<const Position> positions) {
  const auto count = static_cast<int>(std::clamp<double>(std::sqrt(positions.size()), 1, kMaxDistricts));
  // Each site starts at the point that is farthest from the earlier ones, so every island gets one.
  Assignment assignment(positions);
  for (int site = 0; site < count; ++site)
    assignment.offer(
        site, positions[std::ranges::max_element(assignment.distances) - assignment.distances.begin()]);
  for (int round = 0; round < kMeansRounds; ++round) {
    const std::vector<Position> means = means_of(assignment.site_of, count, positions);
    assignment = Assignment(positions);
    for (int site = 0; site < count; ++site) assignment.offer(site, means[site]);
  }
  return partition_of(std::move(assignment.site_of), count, positions);
}

Partition find_clusters(const Partition& districts, std::span<const Position> positions,
                        const Neighbours& neighbours) {
  const std::vector<int> cluster_of = join(districts, neighbours);
  std::vector<int> part_of = districts.part_of;
  for (int& part : part_of) part = cluster_of[part];
  for (int round = 0; round < kVotingRounds; ++round) part_of = vote(part_of, districts.size(), neighbours);
  return partition_of(std::move(part_of), districts.size(), positions);
}

}  // namespace carl
