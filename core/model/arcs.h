// The edges as searches and new nodes follow them: each relation's CSR in both directions, with weights and
// ages.
#pragma once

#include "core/io/stored_indexes.h"
#include "core/model/network.h"

namespace carl {

struct Link {
  Row to{};
  float weight = 1;
  float freshness = 1;  ///< halves with every half-life of age; 1 in a network with no times
};

/// A freshness with a fifth of the half-life.
constexpr float sharpened(float freshness) {
  return freshness * freshness * freshness * freshness * freshness;
}

/// Of one node's links in one arc.
struct LinkTotals {
  float all = 0;     ///< the summed weight
  float recent = 0;  ///< the same, times the freshness
  float latest = 0;  ///< the same, sharpened
  float newest = 0;  ///< the largest freshness; 0 with no links
  float oldest = 1;
};

/// Arc 2r follows relation r from its first end, and arc 2r + 1 follows it back.
using ArcId = int;
constexpr ArcId arc_of(int relation, bool reversed) {
  return 2 * relation + (reversed ? 1 : 0);
}
constexpr int relation_of(ArcId arc) {
  return arc / 2;
}
constexpr ArcId inverse_of(ArcId arc) {
  return arc ^ 1;
}
constexpr bool is_reversed(ArcId arc) {
  return arc % 2 == 1;
}

/// The relation's name, after a ~ if it is followed back.
std::string arc_name(const Topology& network, ArcId arc);

struct Arc {
  void archive(ArrayArchive& archive) { archive.add_each(from, to, links, totals, most_links); }

  TypeId from = 0;
  TypeId to = 0;
  CheckedLists<Link> links;    ///< by row
  Checked<LinkTotals> totals;  ///< by row
  Index most_links = 0;        ///< of any row
};

class Arcs {
 public:
  Arcs() = default;
  /// The half-life is the one that walks.half_life=auto would give.
  explicit Arcs(const Topology& network);

  const Arc& operator[](ArcId arc) const { return arcs_[arc]; }
  [[nodiscard]] std::span<const ArcId> leaving(TypeId type) const { return leaving_[type].all(); }
  /// Whether any relation links the two types.
  [[nodiscard]] bool joins(TypeId from, TypeId to) const;
  /// The rows of the type `to` that a node is linked to, in any relation. They are distinct, and rising.
  [[nodiscard]] std::vector<Row> neighbours(TypeId from, Row row, TypeId to) const;
  [[nodiscard]] bool has_times() const { return has_times_ != 0; }
  /// That of a node's own time or, where it has none, of its first edge.
  [[nodiscard]] float freshness(TypeId type, Row row) const { return freshness_[type][row]; }

  void archive(ArrayArchive& archive) { archive.add_each(has_times_, arcs_, leaving_, freshness_); }

 private:
  std::uint8_t has_times_ = 0;
  std::vector<Arc> arcs_;
  std::vector<Checked<ArcId>> leaving_;
  std::vector<Checked<float>> freshness_;
};

/// Whether another arc leads from the same type to the same type.
bool has_parallel_arc(const Arcs& arcs, ArcId arc);

}  // namespace carl
