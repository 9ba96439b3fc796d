#include "core/model/arcs.h"

#include <cmath>

#include "core/model/ages.h"
#include "sampler/csr.h"

namespace carl {
namespace {

Arc make_arc(const NodeTypes& types, const Relation& relation, bool reversed,
             std::span<const float> freshness) {
  Arc arc{"", reversed ? relation.to : relation.from, reversed ? relation.from : relation.to};
  arc.links = csr_of(types, relation, reversed, [&](Index edge, Row far) {
    return Link{far, relation.edges[edge].weight, freshness[edge]};
  });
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

std::string arc_name(const Topology& network, ArcId arc) {
  return (is_reversed(arc) ? "~" : "") + network.relations[arc / 2].name;
}

bool has_parallel_arc(const Arcs& arcs, ArcId arc) {
  return std::ranges::any_of(arcs.leaving(arcs[arc].from),
                             [&](ArcId other) { return other != arc && arcs[other].to == arcs[arc].to; });
}

Arcs::Arcs(const Topology& network) : leaving_(network.types.size()), freshness_(network.types.size()) {
  constexpr float kLeast = 0x1p-8F;  // sharpened twice over, it stays far above the smallest float
  const Ages ages(network.relations);
  has_times_ = !std::isnan(ages.present());
  const double half_life = ages.fitting_half_life();
  const auto freshness_at = [&](float time) {
    return std::max(ages.weigh({.time = time}, half_life), kLeast);
  };
  for (const Relation& relation : network.relations) {
    std::vector<float> freshness(relation.edges.size());
    std::ranges::transform(relation.edges, freshness.begin(), freshness_at, &Edge::time);
    for (const bool reversed : {false, true}) {
      arcs_.push_back(make_arc(network.types, relation, reversed, freshness));
      const ArcId arc = static_cast<ArcId>(arcs_.size()) - 1;
      arcs_[arc].name = arc_name(network, arc);
      leaving_[arcs_[arc].from].push_back(arc);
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
