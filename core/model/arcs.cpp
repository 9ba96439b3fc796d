#include "core/model/arcs.h"

#include <cmath>
#include <numeric>

#include "core/model/ages.h"

namespace carl {
namespace {

Arc make_arc(const NodeTypes& types, const Relation& relation, bool reversed,
             std::span<const float> freshness) {
  Arc arc{(reversed ? "~" : "") + relation.name, reversed ? relation.to : relation.from,
          reversed ? relation.from : relation.to};
  std::vector<Index>& offsets = arc.links.offsets;
  offsets.resize(types.count(arc.from) + 1);
  for (const Edge& edge : relation.edges) ++offsets[(reversed ? edge.to : edge.from) + 1];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

  std::vector<Index> next = offsets;
  arc.links.values.resize(relation.edges.size());
  for (std::size_t i = 0; i < relation.edges.size(); ++i) {
    const Edge& edge = relation.edges[i];
    arc.links.values[next[reversed ? edge.to : edge.from]++] = {reversed ? edge.from : edge.to, edge.weight,
                                                                freshness[i]};
  }
  arc.totals.resize(arc.links.size());
  for (Index row = 0; row < arc.links.size(); ++row) {
    arc.most_links = std::max(arc.most_links, std::ssize(arc.links[row]));
    LinkTotals& totals = arc.totals[row];
    for (const auto [to, weight, fresh] : arc.links[row]) {
      totals.all += weight;
      totals.recent += weight * fresh;
      totals.latest += weight * sharpened(fresh);
      totals.newest = std::max(totals.newest, fresh);
      totals.oldest = std::min(totals.oldest, fresh);
    }
  }
  return arc;
}

}  // namespace

Arcs::Arcs(const Topology& network) : leaving_(network.types.size()), freshness_(network.types.size()) {
  constexpr float kLeast = 0x1p-8F;  // sharpened twice over, it stays far above the smallest float
  const Ages ages(network.relations);
  const double half_life = ages.fitting_half_life();
  const auto freshness_at = [&](float time) {
    return std::max(ages.weigh({.time = time}, half_life), kLeast);
  };
  for (const Relation& relation : network.relations) {
    std::vector<float> freshness(relation.edges.size());
    std::ranges::transform(relation.edges, freshness.begin(), freshness_at, &Edge::time);
    for (const bool reversed : {false, true}) {
      arcs_.push_back(make_arc(network.types, relation, reversed, freshness));
      leaving_[arcs_.back().from].push_back(static_cast<ArcId>(arcs_.size()) - 1);
    }
  }
  for (TypeId type = 0; type < network.types.size(); ++type) {
    for (Row row{}; row < network.types.count(type); ++row) {
      float first = 1;
      for (const ArcId arc : leaving_[type]) first = std::min(first, arcs_[arc].totals[row].oldest);
      const float own = network.nodes[type].times[row];
      freshness_[type].push_back(std::isnan(own) ? first : freshness_at(own));
    }
  }
}

}  // namespace carl
