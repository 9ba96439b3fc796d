#include "core/train/spectral_start.h"

#include <cmath>

#include "core/model/vector_math.h"
#include "core/run/device.h"
#include "encoder/spectral.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

// Stopping well short of convergence keeps something of the many eigenvectors that the vectors have no room
// for.
constexpr int kOrthogonalisations = 4;
constexpr int kProductsBetween = 5;

/// 1 / the root of each node's degree. A typical edge is added to it, or small islands, whose eigenvalues are
/// all 1, would take up every direction.
std::vector<float> degree_scales(const Model& model, const Graph& graph) {
  std::vector<float> degrees(model.types.nodes());
  double weight = 0;
  double ends = 0;
  for (NodeId node{}; node < model.types.nodes(); ++node) {
    for (const Adjacency& edges : graph.leaving(model.types.type_of(node))) {
      if (model.is_hub(edges.from()) || model.is_hub(edges.to())) continue;
      degrees[node] += edges.strength(node);
      weight += edges.strength(node);
      ends += std::ssize(edges.neighbours(node));
    }
  }
  for (float& degree : degrees)
    degree = degree > 0 ? static_cast<float>(1 / std::sqrt(degree + weight / ends)) : 0;
  return degrees;
}

/// next = (vectors + the normalised adjacency matrix times them) / 2. Without the first term, the two sides
/// of a bipartite graph would end up with nothing in common.
void lazy_product(const Graph& graph, std::span<const float> scales, int threads, const HostMatrix& vectors,
                  HostMatrix& next) {
  parallel_each<NodeId>(vectors.rows, threads, [&](NodeId node) {
    const std::span<float> sum = next.row(node);
    std::ranges::transform(vectors.row(node), sum.begin(), [](float value) { return value / 2; });
    if (scales[node] == 0) return;
    thread_local std::vector<float> weights;
    for (const Adjacency& edges : graph.leaving(graph.types().type_of(node))) {
      const std::span<const NodeId> near = edges.neighbours(node);
      weights.assign(edges.weights(node).begin(), edges.weights(node).end());
      for (std::size_t i = 0; i < near.size(); ++i) weights[i] *= scales[node] * scales[near[i]] / 2;
      add_gathered_rows(sum, weights, near, vectors.values);
    }
  });
}

}  // namespace

HostMatrix spectral_start(const Model& model, const Graph& graph, HostMatrix vectors, int threads) {
  constexpr float kRandomShare = 0.1F;  // tells apart the nodes that have the same neighbours
  constexpr float kLength = 2;  // Adam's first step of a row is over 1 long, and would wipe out a unit vector
  const auto cpu = open_cpu({threads});  // the matrix may be too large for a GPU
  const std::vector<float> scales = degree_scales(model, graph);
  HostMatrix basis = vectors;
  HostMatrix next = vectors;
  for (int round = 0; round < kOrthogonalisations; ++round) {
    for (int product = 0; product < kProductsBetween; ++product) {
      lazy_product(graph, scales, threads, basis, next);
      std::swap(basis, next);
    }
    whiten(*cpu, basis);
  }
  parallel_each<NodeId>(vectors.rows, threads, [&](NodeId node) {
    set_length(vectors.row(node), kRandomShare);
    if (scales[node] > 0) add_scaled(vectors.row(node), inverse_length(basis.row(node)), basis.row(node));
    set_length(vectors.row(node), kLength);
  });
  return vectors;
}

}  // namespace carl
