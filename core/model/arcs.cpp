#include "core/model/arcs.h"

#include <cmath>

#include "core/model/ages.h"
#include "core/model/distinct.h"
#include "sampler/csr.h"

namespace carl {
namespace {

Arc make_arc(const NodeTypes& types, const Relation& relation, bool reversed,
             std::span<const float> freshness) {
  const std::vector<Edge>& edges = relation.edges;
  Ragged<Link> links = csr_of(types, relation, reversed, [&](Index edge, Row far) {
    return Link{far, edges[edge].weight, freshness[edge]};
  });
  std::vector<LinkTotals> all_totals(links.size());
  Index most_links = 0;
  for (Index row = 0; row < links.size(); ++row) {
    most_links = std::max(most_links, std::ssize(links[row]));
    LinkTotals& totals = all_totals[row];
    for (const auto [to, weight, fresh] : links[row]) {
      totals.all += weight;
      totals.recent += weight * fresh;
      totals.latest += weight * sharpened(fresh);
      totals.newest = std::max(totals.newest, fresh);
      totals.oldest = std::min(totals.oldest, fresh);
    }
  }
  return {.from = reversed ? relation.to : relation.from,
          .to = reversed ? relation.from : relation.to,
          .links = std::move(links),
          .totals = std::move(all_totals),
          .most_links = most_links};
}

}  // namespace

std::string arc_name(const Topology& network, ArcId arc) {
  return (is_reversed(arc) ? "~" : "") + network.relations[arc / 2].name;
}

bool has_parallel_arc(const Arcs& arcs, ArcId arc) {
  return std::ranges::any_of(arcs.leaving(arcs[arc].from),
                             [&](ArcId other) { return other != arc && arcs[other].to == arcs[arc].to; });
}

Arcs::Arcs(const Topology& network) {
  constexpr float kLeast = 0x1p-8F;  // sharpened twice over, it stays far above the smallest float
  const Ages ages(network.relations);
  has_times_ = std::isnan(ages.present()) ? 0 : 1;
  const double half_life = ages.fitting_half_life();
  const auto freshness_at = [&](float time) {
    return std::max(ages.weigh({.time = time}, half_life), kLeast);
  };
  for (const Relation& relation : network.relations) {
    std::vector<float> freshness(relation.edges.size());
    std::ranges::transform(relation.edges, freshness.begin(), freshness_at, &Edge::time);
    for (const bool reversed : {false, true})
      arcs_.push_back(make_arc(network.types, relation, reversed, freshness));
  }
  for (TypeId type = 0; type < network.types.size(); ++type) {
    std::vector<ArcId> leaving;
    for (ArcId arc = 0; arc < std::ssize(arcs_); ++arc) {
      if (arcs_[arc].from == type) leaving.push_back(arc);
    }
    std::vector<float> freshness(network.types.count(type));
    for (Row row{}; row < network.types.count(type); ++row) {
      float first = 1;
      for (const ArcId arc : leaving) first = std::min(first, arcs_[arc].totals[row].oldest);
      const float own = network.nodes[type].times[row];
      freshness[row] = std::isnan(own) ? first : freshness_at(own);
    }
    leaving_.emplace_back(std::move(leaving));
    freshness_.emplace_back(std::move(freshness));
  }
}

bool Arcs::joins(TypeId from, TypeId to) const {
  return std::ranges::any_of(leaving(from), [&](ArcId arc) { return arcs_[arc].to == to; });
}

std::vector<Row> Arcs::neighbours(TypeId from, Row row, TypeId to) const {
  std::vector<Row> rows;
  for (const ArcId arc : leaving(from)) {
    if (arcs_[arc].to == to)
      std::ranges::transform(arcs_[arc].links[row], std::back_inserter(rows), &Link::to);
  }
  sort_distinct(rows);
  return rows;
}

}  // namespace carl
