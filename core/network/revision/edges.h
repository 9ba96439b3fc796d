// The edges of a revision: those that the model has keep their order, and new ones follow.
#pragma once

#include "core/network/revision/rows.h"

namespace carl {

/// Finds edges by their ends.
class EdgeIndex {
 public:
  explicit EdgeIndex(std::span<const Edge> edges);

  using Entry = std::pair<std::uint64_t, Index>;  ///< the ends, and the edge's place

  /// In the order of their places.
  [[nodiscard]] std::span<const Entry> between(Row from, Row to) const;

 private:
  std::vector<Entry> entries_;
};

/// The edges between the successors of their ends, but for those that lose an end or become loops.
std::vector<Edge> moved_edges(std::span<const Edge> edges, const Relation& relation,
                              std::span<const RowMap> maps);

/// Sets a relation of the revision to these edges, with its counts. A node that has lost an edge is revised.
void arrange_edges(const Model& model, int relation, std::span<const Edge> edges,
                   std::span<const RowMap> maps, Revision& revision);

}  // namespace carl
