#include "core/topics/k_means.h"

#include <limits>
#include <numeric>
#include <utility>

#include "core/model/vector_math.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

std::vector<float> squared_lengths(const HostMatrix& vectors) {
  std::vector<float> squares(vectors.rows);
  for (Index row = 0; row < vectors.rows; ++row) squares[row] = dot(vectors.row(row), vectors.row(row));
  return squares;
}

/// Each centre is a point, drawn by its squared distance from the earlier ones.
HostMatrix first_centres(const HostMatrix& points, int clusters, Random random) {
  const std::vector<float> lengths = squared_lengths(points);
  std::vector<float> squares(points.rows, 1);
  std::vector<float> products(points.rows);
  HostMatrix centres;
  while (centres.rows < clusters) {
    double left = random.uniform() * std::accumulate(squares.begin(), squares.end(), 0.0);
    Index drawn = 0;
    for (; drawn + 1 < points.rows && left >= squares[drawn]; ++drawn) left -= squares[drawn];
    centres.add_row(points.row(drawn));
    dot_with_each_row(points.values, points.row(drawn), products);
    for (Index row = 0; row < points.rows; ++row) {
      const float own = std::max(lengths[row] + lengths[drawn] - 2 * products[row], 0.0F);
      squares[row] = centres.rows == 1 ? own : std::min(squares[row], own);
    }
  }
  return centres;
}

void move_centres_to_means(const HostMatrix& points, Clustering& clustering) {
  HostMatrix sums = HostMatrix::zeros(clustering.centres.rows, points.cols);
  std::vector<Index> sizes(sums.rows);
  for (Index row = 0; row < points.rows; ++row) {
    add_scaled(sums.row(clustering.cluster_of[row]), 1, points.row(row));
    ++sizes[clustering.cluster_of[row]];
  }
  for (Index cluster = 0; cluster < sums.rows; ++cluster) {
    if (sizes[cluster] == 0) continue;
    std::ranges::fill(clustering.centres.row(cluster), 0);
    add_scaled(clustering.centres.row(cluster), 1.0F / sizes[cluster], sums.row(cluster));
  }
}

}  // namespace

void with_distances(Backend& cpu, const HostMatrix& points, const HostMatrix& centres,
                    const std::function<void(Index, std::span<const float>)>& visit) {
  constexpr Index kRowsTogether = 4096;
  const std::vector<float> lengths = squared_lengths(centres);
  HostMatrix products = HostMatrix::zeros(std::min(points.rows, kRowsTogether), centres.rows);
  for (Index first = 0; first < points.rows; first += kRowsTogether) {
    const Index count = std::min(kRowsTogether, points.rows - first);
    cpu.multiply({points.row(first).data(), count, points.cols},
                 {centres.values.data(), centres.rows, centres.cols}, Transpose::right,
                 {products.values.data(), count, centres.rows}, Write::overwrite);
    parallel_each(count, cpu.host_threads(), [&](Index i) {
      const float own = dot(points.row(first + i), points.row(first + i));
      const std::span<float> distances = products.row(i);
      for (Index centre = 0; centre < centres.rows; ++centre)
        distances[centre] = own + lengths[centre] - 2 * distances[centre];
      visit(first + i, distances);
    });
  }
}

int nearest_of(std::span<const float> distances) {
  float least = distances.front();
#pragma omp simd reduction(min : least)
  for (std::size_t i = 1; i < distances.size(); ++i) least = std::min(least, distances[i]);
  const auto found = std::ranges::find(distances, least);
  return found == distances.end() ? 0 : static_cast<int>(found - distances.begin());
}

Clustering k_means(Backend& cpu, const HostMatrix& points, int clusters, int most_rounds, Random random) {
  constexpr double kLeastFall = 1e-5;  // of the squares, as a share of them
  Clustering found{first_centres(points, clusters, random), std::vector<int>(points.rows),
                   std::numeric_limits<double>::infinity()};
  std::vector<float> squares(points.rows);
  for (int round = 0; round < most_rounds; ++round) {
    with_distances(cpu, points, found.centres, [&](Index point, std::span<const float> distances) {
      found.cluster_of[point] = nearest_of(distances);
      squares[point] = distances[found.cluster_of[point]];
    });
    move_centres_to_means(points, found);
    const double before = std::exchange(found.squares, std::accumulate(squares.begin(), squares.end(), 0.0));
    if (before - found.squares <= kLeastFall * std::abs(found.squares)) break;
  }
  return found;
}

}  // namespace carl
