// Node types and relations, by name.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "kernels/view.h"
#include "sampler/lazy_vector.h"

namespace carl {

using TypeId = int;
/// A node's place among the nodes of its type.
enum Row : std::int32_t { kNoRow = -1, kFirstRow };
/// A node's place among all nodes, which are numbered type after type.
enum NodeId : std::int32_t { kNoNode = -1, kFirstNode };

// Both serve as indices. The compiler refuses one in the place of the other, and warns where they are
// compared or added; NodeTypes converts between them.
constexpr Row& operator++(Row& row) {
  return row = Row{row + 1};
}
constexpr NodeId& operator++(NodeId& node) {
  return node = NodeId{node + 1};
}

inline constexpr Index kMaxNodes = 2'000'000'000;

/// Throws InputError for more than kMaxNodes.
void check_node_count(Index count);

/// Names of types and relations are compared in any letter case.
bool same_name(std::string_view a, std::string_view b);
struct NameOrder {
  bool operator()(const std::string& a, const std::string& b) const;
};

/// Times are in years: 2001.5 is the middle of 2001.
inline constexpr float kNoTime = std::numeric_limits<float>::quiet_NaN();

struct Edge {
  Row from{};
  Row to{};
  float weight = 1;
  float time = kNoTime;
};

struct Relation {
  std::string name;
  TypeId from = 0;
  TypeId to = 0;
  LazyVector<Edge> edges;
};

class NodeTypes {
 public:
  void add(std::string name, Index count);

  [[nodiscard]] TypeId size() const { return static_cast<TypeId>(names_.size()); }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] const std::string& name(TypeId type) const { return names_[type]; }
  [[nodiscard]] NodeId first(TypeId type) const { return first_[type]; }
  [[nodiscard]] NodeId end(TypeId type) const { return first_[type + 1]; }
  [[nodiscard]] Index count(TypeId type) const { return end(type) - first(type); }
  [[nodiscard]] Index nodes() const { return first_.back(); }
  [[nodiscard]] NodeId node(TypeId type, Row row) const { return NodeId{first(type) + std::int32_t{row}}; }
  [[nodiscard]] Row row_of(NodeId node) const { return Row{node - first(type_of(node))}; }
  /// The nodes that an edge joins.
  [[nodiscard]] std::pair<NodeId, NodeId> ends(const Relation& relation, const Edge& edge) const {
    return {node(relation.from, edge.from), node(relation.to, edge.to)};
  }
  [[nodiscard]] TypeId type_of(NodeId node) const {
    return static_cast<TypeId>(std::ranges::upper_bound(first_, node) - first_.begin() - 1);
  }
  /// The type with this name, or else the only one with this initial, in any letter case.
  /// Throws InputError otherwise.
  [[nodiscard]] TypeId find(const std::string& name) const;

 private:
  std::vector<std::string> names_;
  std::vector<NodeId> first_{kFirstNode};
};

}  // namespace carl
