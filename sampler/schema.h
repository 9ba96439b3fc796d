// Node types and relations, by name.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "kernels/view.h"

namespace carl {

using TypeId = int;
/// A node's place among the nodes of its type.
using Row = std::int32_t;
/// A node's place among all nodes, which are numbered type after type.
using NodeId = std::int32_t;

inline constexpr Index kMaxNodes = 2'000'000'000;

/// Throws InputError for more than kMaxNodes.
void check_node_count(Index count);

/// Names of types and relations are compared in any letter case.
bool same_name(const std::string& a, const std::string& b);
struct NameOrder {
  bool operator()(const std::string& a, const std::string& b) const;
};

class NodeTypes {
 public:
  void add(std::string name, Index count);

  [[nodiscard]] TypeId size() const { return static_cast<TypeId>(names_.size()); }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] const std::string& name(TypeId type) const { return names_[type]; }
  [[nodiscard]] NodeId first(TypeId type) const { return first_[type]; }
  [[nodiscard]] NodeId end(TypeId type) const { return first_[type + 1]; }
  [[nodiscard]] Row count(TypeId type) const { return end(type) - first(type); }
  [[nodiscard]] NodeId nodes() const { return first_.back(); }
  [[nodiscard]] TypeId type_of(NodeId node) const {
    return static_cast<TypeId>(std::ranges::upper_bound(first_, node) - first_.begin() - 1);
  }
  /// The type with this name, or else the only one with this initial, in any letter case.
  /// Throws InputError otherwise.
  [[nodiscard]] TypeId find(const std::string& name) const;

 private:
  std::vector<std::string> names_;
  std::vector<NodeId> first_{0};
};

/// Times are in years: 2001.5 is the middle of 2001.
inline constexpr float kNoTime = std::numeric_limits<float>::quiet_NaN();

struct Edge {
  Row from = 0;
  Row to = 0;
  float weight = 1;
  float time = kNoTime;
};

struct Relation {
  std::string name;
  TypeId from = 0;
  TypeId to = 0;
  std::vector<Edge> edges;
};

}  // namespace carl
