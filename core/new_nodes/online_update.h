// The CARL paper's online update: a new node's vector is fitted to the contexts of walks that start at it,
// with all else frozen.
#pragma once

#include "core/new_nodes/new_records.h"

namespace carl {

/// The gradient of  -log sigmoid(context . x) - log sigmoid(-negative . x)  is  slope(context . x, true)
/// context
/// + slope(negative . x, false) negative.
float triplet_slope(float product, bool is_context);

/// The model's network with the new records' nodes, which follow the old ones in each type, and their edges.
struct Growth {
  Growth(const Model& model, const NewRecords& records);

  NodeTypes types;
  std::vector<Relation> relations;
  std::vector<NodeId> nodes;  ///< for each node of the new records, its number here, or NewRecords::kAbsent
};

class OnlineUpdate {
 public:
  /// Both must outlive this.
  OnlineUpdate(const Model& model, const NewRecords& records);
  OnlineUpdate(const OnlineUpdate&) = delete;
  OnlineUpdate& operator=(const OnlineUpdate&) = delete;

  /// Fits a node of the new records among the trained vectors, from `vector` as zeros. It stays zero if no
  /// walk meets a node with a vector. Any thread may call this.
  void fit(NodeId node, std::span<float> vector) const;

 private:
  [[nodiscard]] std::span<const float> trained(NodeId grown) const;
  [[nodiscard]] std::vector<NodeId> contexts(NodeId root, Random& random) const;

  const Model* model_;
  const NewRecords* records_;
  Growth growth_;
  Graph graph_;
  std::vector<Route> routes_;            ///< the longest meta-path first, and the random walk last
  std::vector<AliasTable> negatives_;    ///< over the old nodes of each type
  std::vector<NodeId> records_node_of_;  ///< for each grown node; kNoNode where it is the model's
};

}  // namespace carl
