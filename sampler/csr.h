// The one adjacency structure: a relation's edges in CSR form. Walks, searches and the readers' index all use
// it, each with the values that it needs in an entry.
#pragma once

#include <ranges>

#include "sampler/ragged.h"
#include "sampler/schema.h"

namespace carl {

/// For each row of the relation's first end, or of its second if `reversed`, the entries of its edges in the
/// relation's order. `entry_of(edge's number, far end)` makes an entry, and `keeps(edge's number)` is a mask.
template <class MakeEntry, class Mask>
auto csr_of(const NodeTypes& types, const Relation& relation, bool reversed, const MakeEntry& entry_of,
            const Mask& keeps) {
  const Row Edge::* const near = reversed ? &Edge::to : &Edge::from;
  const Row Edge::* const far = reversed ? &Edge::from : &Edge::to;
  const std::vector<Edge>& edges = relation.edges;
  auto kept = std::views::iota(Index{0}, std::ssize(edges)) | std::views::filter(keeps);
  return grouped(
      types.count(reversed ? relation.to : relation.from), kept, [&](Index i) { return edges[i].*near; },
      [&](Index i) { return entry_of(i, edges[i].*far); });
}

template <class MakeEntry>
auto csr_of(const NodeTypes& types, const Relation& relation, bool reversed, const MakeEntry& entry_of) {
  return csr_of(types, relation, reversed, entry_of, [](Index) { return true; });
}

}  // namespace carl
