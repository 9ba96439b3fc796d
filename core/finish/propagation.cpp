#include "core/finish/propagation.h"

#include "core/model/vector_math.h"
#include "kernels/eigen_view.h"
#include "sampler/move.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

constexpr Index kRowsPerPiece = 512;
constexpr double kBroadDirections = 8;
/// A network of many separate pieces never comes down to so few directions.
constexpr int kMaxSweeps = 64;
/// What sets a node apart from its type's mean by less, as among the leaves of a star, is mostly noise.
constexpr float kLeastSpread = 0.02F;

void add_neighbours(const Adjacency& edges, NodeId node, const HostMatrix& vectors, std::span<float> sum) {
  add_gathered_rows(sum, edges.weights(node), edges.neighbours(node), vectors.values);
}

/// Of a node with many neighbours, only the first few.
void prefetch_neighbours(const Graph& graph, NodeId node, const HostMatrix& vectors) {
  constexpr std::size_t kMost = 4;
  constexpr Index kFloatsPerLine = 16;
  for (const Adjacency& edges : graph.leaving(graph.types().type_of(node))) {
    const std::span<const NodeId> near = edges.neighbours(node);
    for (const NodeId neighbour : near.first(std::min(kMost, near.size()))) {
      for (Index j = 0; j < vectors.cols; j += kFloatsPerLine) __builtin_prefetch(&vectors.row(neighbour)[j]);
    }
  }
}

/// Type after type takes its neighbours' direction, as they are by then. Between two types, that goes four
/// times as far as a round of `propagate`.
void sweep(const NodeTypes& types, const Route& route, int threads, HostMatrix& vectors) {
  for (TypeId type = 0; type < types.size(); ++type) {
    const std::vector<Route::Move>& plain = route.states[type].moves;
    if (plain.empty()) continue;
    // The ends of an edge within the type would only swap their vectors, unless each kept half of its own.
    const float kept = std::ranges::count(plain, type, &Route::Move::next) > 0 ? 1 : 0.01F;
    HostMatrix next = HostMatrix::zeros(types.count(type), vectors.cols, threads);
    parallel_each<Row>(next.rows, threads, [&](Row row) {
      const NodeId node = types.node(type, row);
      for (const Route::Move& move : plain) add_neighbours(*move.edges, node, vectors, next.row(row));
      set_length(next.row(row));
      add_scaled(next.row(row), kept, vectors.row(node));
      set_length(next.row(row));
    });
    std::ranges::copy(next.values, vectors.row(types.first(type)).begin());
  }
}

/// An even sample of the nodes with an edge, of the type that has the most edges.
std::vector<NodeId> witnesses(const NodeTypes& types, const Route& route) {
  constexpr Index kMost = 2000;
  const Route::State& busiest = *std::ranges::max_element(route.states, {}, [](const Route::State& state) {
    Index edges = 0;
    for (const Route::Move& move : state.moves) edges += move.edges->edges();
    return edges;
  });
  std::vector<NodeId> linked;
  for (NodeId node = types.first(busiest.type); node < types.end(busiest.type); ++node) {
    if (strength(busiest, node) > 0) linked.push_back(node);
  }
  std::vector<NodeId> sample;
  for (Index i = 0; i < std::ssize(linked); i += 1 + std::ssize(linked) / kMost) sample.push_back(linked[i]);
  return sample;
}

/// The participation ratio of the nodes' centred directions: k, if they spread evenly along k axes.
double count_directions(const HostMatrix& vectors, const std::vector<NodeId>& nodes) {
  if (nodes.empty()) return 0;
  HostMatrix rows;
  for (const NodeId node : nodes) rows.add_row(vectors.row(node));
  const auto centre = [&] { view(rows).rowwise() -= Eigen::RowVectorXf(view(rows).colwise().mean()); };
  centre();
  for (Index row = 0; row < rows.rows; ++row) set_length(rows.row(row));
  centre();
  const Eigen::MatrixXf gram = view(rows).transpose() * view(rows);
  return gram.trace() > 0 ? gram.trace() * gram.trace() / gram.squaredNorm() : 0;
}

}  // namespace

void set_unit_lengths(int threads, HostMatrix& vectors) {
  parallel_each(vectors.rows, threads, [&](Index row) { set_length(vectors.row(row)); });
}

void blend(std::span<float> vector, std::span<const float> neighbours) {
  set_length(vector);
  add_scaled(vector, inverse_length(neighbours), neighbours);
  set_length(vector);
}

void propagate(const Graph& graph, Index rounds, int threads, HostMatrix& vectors) {
  if (rounds == 0) return;
  set_unit_lengths(threads, vectors);
  HostMatrix next = HostMatrix::zeros(vectors.rows, vectors.cols, threads);
  for (Index round = 0; round < rounds; ++round) {
    parallel_for(vectors.rows, kRowsPerPiece, threads, [&](Index begin, Index end) {
      std::vector<float> sum(vectors.cols);
      for (auto node = static_cast<NodeId>(begin); node < end; ++node) {
        if (node + 1 < end) prefetch_neighbours(graph, NodeId{node + 1}, vectors);
        std::ranges::fill(sum, 0);
        for (const Adjacency& edges : graph.leaving(graph.types().type_of(node)))
          add_neighbours(edges, node, vectors, sum);
        std::ranges::copy(vectors.row(node), next.row(node).begin());
        blend(next.row(node), sum);
      }
    });
    std::swap(vectors, next);
  }
}

HostMatrix mean_directions(const NodeTypes& types, const HostMatrix& vectors, int threads) {
  HostMatrix means = HostMatrix::zeros(types.size(), vectors.cols);
  for (TypeId type = 0; type < types.size(); ++type) {
    HostMatrix sums = HostMatrix::zeros(divide_up(types.count(type), kRowsPerPiece), vectors.cols);
    std::atomic<Index> count = 0;
    parallel_for(types.count(type), kRowsPerPiece, threads, [&](Index begin, Index end) {
      std::vector<float> sum(vectors.cols);
      Index with_direction = 0;
      for (Index node = types.first(type) + begin; node < types.first(type) + end; ++node) {
        const float scale = inverse_length(vectors.row(node));
        add_scaled(sum, scale, vectors.row(node));
        with_direction += scale > 0 ? 1 : 0;
      }
      std::ranges::copy(sum, sums.row(begin / kRowsPerPiece).begin());
      count += with_direction;
    });
    for (Index piece = 0; piece < sums.rows; ++piece) add_scaled(means.row(type), 1, sums.row(piece));
    for (float& value : means.row(type)) value /= std::max<Index>(count, 1);
  }
  return means;
}

HostMatrix spectral_embedding(const Model& model, const Graph& graph, HostMatrix vectors, int threads) {
  set_unit_lengths(threads, vectors);
  const Route plain = random_route(graph, model.hubs);
  const std::vector<NodeId> sample = witnesses(model.types, plain);
  for (int sweeps = 0; sweeps < kMaxSweeps; ++sweeps) {
    sweep(model.types, plain, threads, vectors);
    if (count_directions(vectors, sample) < kBroadDirections) break;
  }
  const HostMatrix means = mean_directions(model.types, vectors, threads);
  for (NodeId node{}; node < vectors.rows; ++node) {
    add_scaled(vectors.row(node), -1, means.row(model.types.type_of(node)));
    const float scale = std::min(inverse_length(vectors.row(node)), 1 / kLeastSpread);
    for (float& value : vectors.row(node)) value *= scale;
  }
  return vectors;
}

void add_spectral_embedding(const Model& model, const Graph& graph, float weight, int threads,
                            HostMatrix& vectors) {
  const HostMatrix embedding = spectral_embedding(model, graph, vectors, threads);
  for (Index node = 0; node < vectors.rows; ++node) {
    set_length(vectors.row(node));
    add_scaled(vectors.row(node), weight, embedding.row(node));
    set_length(vectors.row(node));
  }
}

}  // namespace carl
