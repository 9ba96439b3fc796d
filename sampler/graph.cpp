#include "sampler/graph.h"

#include <numeric>

namespace carl {

Adjacency::Adjacency(const NodeTypes& types, const Relation& relation, std::span<const float> weights,
                     bool reversed)
    : relation_(relation.name),
      reversed_(reversed),
      from_(reversed ? relation.to : relation.from),
      to_(reversed ? relation.from : relation.to),
      first_(types.first(from_)),
      rows_(types.count(from_) + 1) {
  const auto each_edge = [&](const auto& visit) {
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const Edge& edge = relation.edges[i];
      if (weights[i] > 0) visit(reversed ? edge.to : edge.from, reversed ? edge.from : edge.to, weights[i]);
    }
  };
  std::vector<Index> next(rows_.size());
  each_edge([&](Row from, Row, float) { ++next[from + 1]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (std::size_t row = 0; row < rows_.size(); ++row) rows_[row].offset = next[row];

  std::vector<std::pair<NodeId, float>> entries(next.back());
  each_edge([&](Row from, Row to, float weight) { entries[next[from]++] = {types.node(to_, to), weight}; });

  const bool uniform =
      std::ranges::all_of(entries, [&](auto entry) { return entry.second == entries[0].second; });
  neighbours_.resize(entries.size());
  weights_.resize(entries.size());
  cells_.resize(uniform ? 0 : entries.size());
  for (Row row{}; row < types.count(from_); ++row) {
    const Index begin = rows_[row].offset;
    const Index end = rows_[row + 1].offset;
    std::sort(entries.begin() + begin, entries.begin() + end);
    double strength = 0;
    for (Index i = begin; i < end; ++i) {
      std::tie(neighbours_[i], weights_[i]) = entries[i];
      strength += weights_[i];
    }
    rows_[row].strength = static_cast<float>(strength);
    if (!uniform && begin < end) {
      fill_alias_cells(of(weights_, types.node(from_, row)), std::span(cells_).subspan(begin, end - begin));
    }
  }
}

NodeId Adjacency::draw(NodeId node, Random& random) const {
  const auto near = neighbours(node);
  if (cells_.empty()) return near[random.below(static_cast<std::uint32_t>(near.size()))];
  return near[carl::draw(of(cells_, node), random)];
}

Graph::Graph(NodeTypes types, const std::vector<Relation>& relations, const Weigh& weigh)
    : types_(std::move(types)), leaving_(types_.size()) {
  for (int r = 0; r < std::ssize(relations); ++r) {
    std::vector<float> weights(relations[r].edges.size());
    for (Index i = 0; i < std::ssize(weights); ++i)
      weights[i] = weigh ? weigh(r, i) : relations[r].edges[i].weight;
    for (const bool reversed : {false, true}) {
      Adjacency adjacency(types_, relations[r], weights, reversed);
      if (adjacency.edges() > 0) leaving_[adjacency.from()].push_back(std::move(adjacency));
    }
  }
}

bool Graph::linked(NodeId a, NodeId b) const {
  const TypeId to = types_.type_of(b);
  return std::ranges::any_of(leaving_[types_.type_of(a)], [&](const Adjacency& adjacency) {
    return adjacency.to() == to && std::ranges::binary_search(adjacency.neighbours(a), b);
  });
}

}  // namespace carl
