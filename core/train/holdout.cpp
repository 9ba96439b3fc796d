#include "core/train/holdout.h"

#include <cmath>
#include <utility>

#include "core/model/streams.h"
#include "sampler/renumbering.h"

namespace carl {
namespace {

constexpr Index kMaxEdges = 1500;  // of a relation
constexpr Index kMinEdges = 50;
constexpr double kMaxShare = 0.05;

Index draw_below(Index count, Random& random) {
  if (std::in_range<std::uint32_t>(count)) return random.below(static_cast<std::uint32_t>(count));
  const std::uint64_t high = random.word();
  return static_cast<Index>((high << 32 | random.word()) % count);
}

/// The nodes' vectors as the loss sees them, at unit length.
Buffer<float> unit_vectors(Backend& backend, const TrainingData& data, Learner& learner,
                           const std::vector<NodeId>& nodes) {
  Renumbering<NodeId> distinct;
  std::vector<std::int32_t> places(nodes.size());
  std::ranges::transform(nodes, places.begin(), [&](NodeId node) { return distinct.number(node); });
  const Buffer<float> encoded = to_device(backend, learner.encoder().encode(data.content, distinct.ids()));
  const Buffer<std::int32_t> encoded_rows(backend, places);
  const Config& config = data.model.config;
  std::vector<std::int32_t> rows(nodes.size());
  std::ranges::transform(nodes, rows.begin(), [&](NodeId node) {
    return !data.content.has(node) || config.adds_free() ? node : kNoNode;
  });
  const Input table = learner.free_vectors(rows);
  const Buffer<std::int32_t> free(backend, rows);
  Buffer<float> unit(backend, std::ssize(nodes), config.model.dim);
  backend.join_rows({encoded.matrix(), encoded_rows.span(), table, free.span(), true}, unit.matrix());
  return unit;
}

}  // namespace

Holdout::Holdout(const TrainingData& data) : data_(&data), edges_(data.model.relations.size()) {
  const Model& model = data.model;
  if (model.config.train.stop != StopRule::holdout || data.earlier) return;
  Random random(stream_key(model.config, Draws::holdout));
  for (std::size_t r = 0; r < edges_.size(); ++r) {
    const Relation& relation = model.relations[r];
    if (model.is_hub(relation.from) || model.is_hub(relation.to)) continue;

    std::vector<Index> degrees(model.types.nodes());
    for (const Edge& edge : relation.edges) {
      const auto [from, to] = model.types.ends(relation, edge);
      ++degrees[from];
      ++degrees[to];
    }
    const Index count = std::ssize(relation.edges);
    const Index wanted = std::min(kMaxEdges, static_cast<Index>(kMaxShare * count));
    std::vector<bool> taken(count);
    for (Index tries = 0; tries < 10 * wanted && std::ssize(edges_[r]) < wanted; ++tries) {
      const Index i = draw_below(count, random);
      const auto [from, to] = model.types.ends(relation, relation.edges[i]);
      if (taken[i] || degrees[from] < 2 || degrees[to] < 2) continue;
      --degrees[from];
      --degrees[to];
      taken[i] = true;
      edges_[r].push_back(i);
    }
    if (std::ssize(edges_[r]) < kMinEdges) edges_[r].clear();
    std::ranges::sort(edges_[r]);
  }
}

bool Holdout::usable() const {
  return std::ranges::any_of(edges_, [](const std::vector<Index>& held) { return !held.empty(); });
}

Index Holdout::score_bytes() const {
  Index count = 0;
  for (const std::vector<Index>& held : edges_) count = std::max(count, std::ssize(held));
  // Beside the ends' unit vectors lie first their encodings and two row numbers each, and then the cosines.
  const Index dim = data_->model.config.model.dim;
  return float_bytes(2 * count, dim) + std::max(float_bytes(2 * count, dim + 2), float_bytes(count, count));
}

double Holdout::score(Backend& backend, Learner& learner) const {
  const Model& model = data_->model;
  double sum = 0;
  int relations = 0;
  for (std::size_t r = 0; r < edges_.size(); ++r) {
    const Index count = std::ssize(edges_[r]);
    if (count == 0) continue;
    const Relation& relation = model.relations[r];
    std::vector<NodeId> ends(2 * count);
    for (Index i = 0; i < count; ++i)
      std::tie(ends[i], ends[count + i]) = model.types.ends(relation, relation.edges[edges_[r][i]]);
    const Buffer<float> unit = unit_vectors(backend, *data_, learner, ends);
    const Buffer<float> products(backend, count, count);
    backend.multiply(unit.matrix().slice(0, count), unit.matrix().slice(count, count), Transpose::right,
                     products.matrix(), Write::overwrite);
    const HostMatrix cosines = to_host(backend, products.matrix());
    for (Index i = 0; i < count; ++i) {
      const Index ahead = std::ranges::count_if(
          cosines.row(i), [own = cosines.row(i)[i]](float rival) { return rival > own; });
      sum += (1 - std::log(1 + ahead) / std::log(count)) / count;
    }
    ++relations;
  }
  return sum / relations;
}

}  // namespace carl
