// The edges as walks follow them: each relation's CSR in both directions, with weights and alias tables
// beside it.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sampler/alias_table.h"
#include "sampler/schema.h"

namespace carl {

/// The edges of one relation, seen from one of its ends. A node's neighbours are in rising order.
class Adjacency {
 public:
  /// `weights` has one value an edge; an edge of weight zero is left out.
  Adjacency(const NodeTypes& types, const Relation& relation, std::span<const float> weights, bool reversed);
  explicit Adjacency(ArrayReader& file);
  void save(ArrayWriter& file) const;

  [[nodiscard]] const std::string& relation() const { return relation_; }
  /// Whether from() is the relation's second end.
  [[nodiscard]] bool reversed() const { return reversed_; }
  [[nodiscard]] TypeId from() const { return from_; }
  [[nodiscard]] TypeId to() const { return to_; }
  [[nodiscard]] Index edges() const { return std::ssize(neighbours_); }
  [[nodiscard]] std::span<const NodeId> neighbours(NodeId node) const { return of(neighbours_, node); }
  [[nodiscard]] std::span<const float> weights(NodeId node) const { return of(weights_, node); }
  /// The sum of weights(node).
  [[nodiscard]] float strength(NodeId node) const { return rows_[node - first_].strength; }
  /// A neighbour, in proportion to weight. The node must have one.
  NodeId draw(NodeId node, Random& random) const { return end_draw(node, begin_draw(node, random), random); }
  /// The same in two halves. The first starts to fetch what the second reads.
  std::int32_t begin_draw(NodeId node, Random& random) const {
    const RowStart* const row = &rows_[node - first_];
    const auto choice =
        static_cast<std::int32_t>(random.below(static_cast<std::uint32_t>(row[1].offset - row[0].offset)));
    __builtin_prefetch(&neighbours_[row->offset + choice]);
    if (!cells_.empty()) __builtin_prefetch(&cells_[row->offset + choice]);
    return choice;
  }
  NodeId end_draw(NodeId node, std::int32_t choice, Random& random) const {
    return neighbours(node)[cells_.empty() ? choice : keep_or_pass(of(cells_, node), choice, random)];
  }
  /// Starts to fetch what strength() and begin_draw() read.
  void prefetch(NodeId node) const {
    __builtin_prefetch(&rows_[node - first_]);
    __builtin_prefetch(&rows_[node - first_ + 1]);
  }

 private:
  /// Side by side, as a step of a walk reads both.
  struct RowStart {
    Index offset = 0;
    float strength = 0;
  };

  template <class T>
  [[nodiscard]] std::span<const T> of(const Array<T>& values, NodeId node) const {
    const RowStart* row = &rows_[node - first_];
    return {values.data() + row[0].offset, values.data() + row[1].offset};
  }

  std::string relation_;
  bool reversed_;
  TypeId from_;
  TypeId to_;
  NodeId first_;
  Array<RowStart> rows_;
  Array<NodeId> neighbours_;
  Array<float> weights_;
  Array<AliasCell> cells_;  ///< empty where all weights are equal
};

class Graph {
 public:
  /// Gives the weight of edge number `edge` of relation number `relation`; zero leaves it out.
  using Weigh = std::function<float(int relation, Index edge)>;

  /// With no `weigh`, edges keep their own weights. Several threads may call it at once.
  Graph(NodeTypes types, const std::vector<Relation>& relations, const Weigh& weigh = {}, int threads = 1);
  explicit Graph(ArrayReader& file);
  void save(ArrayWriter& file) const;

  [[nodiscard]] const NodeTypes& types() const { return types_; }
  /// The adjacencies that leave a type and have edges.
  [[nodiscard]] const std::vector<Adjacency>& leaving(TypeId type) const { return leaving_[type]; }
  /// Whether an edge joins the two, in either direction.
  [[nodiscard]] bool linked(NodeId a, NodeId b) const;

 private:
  NodeTypes types_;
  std::vector<std::vector<Adjacency>> leaving_;
};

}  // namespace carl
