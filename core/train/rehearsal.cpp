#include "core/train/rehearsal.h"

#include <cmath>
#include <numeric>

#include "core/model/streams.h"
#include "core/model/vector_math.h"
#include "core/search/best.h"

namespace carl {
namespace {

using RowsByType = std::vector<std::vector<Row>>;

/// The network of the marked nodes, with those of their edges that `keep` accepts.
Network part_of(const Topology& network, const Corpus& corpus, const std::vector<bool>& marked,
                const std::function<bool(const Relation&, const Edge&)>& keep) {
  RowsByType rows(network.types.size());
  for (NodeId node{}; node < network.types.nodes(); ++node) {
    if (marked[node]) rows[network.types.type_of(node)].push_back(network.types.row_of(node));
  }
  return records_of(network, corpus, rows, [&](const Relation& relation, const Edge& edge) {
    const auto [from, to] = network.types.ends(relation, edge);
    return marked[from] && marked[to] && keep(relation, edge);
  });
}

/// Of each type with very many nodes, those nearest to one node. A random sample would have hardly any edges.
Network one_topic(const Model& model, const Corpus& corpus, RandomKey key) {
  constexpr Index kMostTexts = 40'000;
  constexpr Index kMostOthers = 120'000;
  const Relation& largest = *std::ranges::max_element(
      model.relations, {}, [](const Relation& relation) { return relation.edges.size(); });
  const Edge& edge = largest.edges[Random(key).below(static_cast<std::uint32_t>(largest.edges.size()))];
  const std::span<const float> centre = model.trained.row(model.types.ends(largest, edge).first);
  std::vector<bool> marked(model.types.nodes());
  for (TypeId type = 0; type < model.types.size(); ++type) {
    Best nearest(model.has_text(type) ? kMostTexts : kMostOthers);
    for (Row row{}; row < model.types.count(type); ++row) {
      const std::span<const float> vector = model.trained.row(model.types.node(type, row));
      nearest.offer(row, dot(centre, vector) * inverse_length(vector));
    }
    for (const ScoredRow& near : std::move(nearest).take()) marked[model.types.node(type, near.row)] = true;
  }
  return part_of(model, corpus, marked, [](const Relation&, const Edge&) { return true; });
}

/// An edge is no older than its ends.
float time_of_edge(const Topology& network, const Relation& relation, const Edge& edge) {
  return std::fmax(edge.time, std::fmax(network.nodes[relation.from].times[edge.from],
                                        network.nodes[relation.to].times[edge.to]));
}

/// The latest time from which on there is at least this share of the edges, unless that is far more.
std::optional<float> start_of_newest(const Topology& network, double share) {
  constexpr double kLargestShare = 0.6;
  std::vector<float> times;
  Index edges = 0;
  for (const Relation& relation : network.relations) {
    edges += std::ssize(relation.edges);
    for (const Edge& edge : relation.edges) times.push_back(time_of_edge(network, relation, edge));
  }
  std::erase_if(times, [](float time) { return std::isnan(time); });
  const auto place = static_cast<Index>(share * edges);
  if (place >= std::ssize(times)) return {};
  std::ranges::nth_element(times, times.begin() + place, std::greater{});
  const float start = times[place];
  const Index later = std::ranges::count_if(times, [&](float time) { return time >= start; });
  return later <= kLargestShare * edges ? std::optional(start) : std::nullopt;
}

}  // namespace

Rehearsal make_rehearsal(const Model& model, const Corpus& corpus) {
  const RandomKey key = stream_key(model.config, Draws::rehearsal);
  Rehearsal rehearsal{.later = one_topic(model, corpus, key)};
  Network& whole = rehearsal.later;
  const NodeTypes& types = whole.types;

  // Enough for the questions, and little enough that the past is like the whole.
  Index askers = 0;
  for (const TypeId type : model.text_types) askers += types.count(type);
  const double share =
      std::clamp<double>(1000.0 / std::max<Index>(askers > 0 ? askers : types.nodes(), 1), 0.1, 0.25);
  const std::optional<float> start = rehearsal.start = start_of_newest(whole, share);
  const auto by_lot = [&](RandomKey lot, Index number) { return unit_float(lot.block(number)[0]) < share; };

  std::vector<bool> is_later(types.nodes());
  std::vector<bool> is_past(types.nodes());
  for (NodeId node{}; node < types.nodes(); ++node) {
    const TypeId type = types.type_of(node);
    const float time = whole.nodes[type].times[types.row_of(node)];
    is_later[node] = start ? time >= *start : model.has_text(type) && by_lot(key.fork(-1), node);
    is_past[node] = !is_later[node] && (model.has_text(type) || !std::isnan(time));
  }
  const auto is_early = [&](const Relation& relation, const Edge& edge) {
    const auto [from, to] = types.ends(relation, edge);
    if (is_later[from] || is_later[to]) return false;
    if (start) return !(edge.time >= *start);
    // An edge and its reverse share their lot.
    return model.has_text(relation.from) || model.has_text(relation.to) ||
           !by_lot(key.fork(std::min(from, to)), std::max(from, to));
  };
  for (const Relation& relation : whole.relations) {
    for (const Edge& edge : relation.edges) {
      const auto [from, to] = types.ends(relation, edge);
      if (is_early(relation, edge)) is_past[from] = is_past[to] = true;
    }
  }
  rehearsal.past = part_of(whole, whole.corpus, is_past, is_early);
  for (Relation& relation : whole.relations)
    std::erase_if(relation.edges, [&](const Edge& edge) { return is_early(relation, edge); });
  if (model.outside) rehearsal.past.set_outside_works_apart(model.config.ranking.outside_works);
  return rehearsal;
}

}  // namespace carl
