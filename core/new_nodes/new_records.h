// New records beside a model: which of their nodes it has, and the vectors of all of them.
#pragma once

#include "core/new_nodes/model_index.h"

namespace carl {

/// Nodes, types and relations are numbered as in `fresh`, which must outlive this.
struct NewRecords {
  static constexpr NodeId kNew{-1};
  /// Named by an edge, but with a record neither here nor in the model: a cited paper from outside the set.
  static constexpr NodeId kAbsent{-2};

  /// Finds the nodes by their ids. Throws InputError for a type or a relation that the model lacks.
  NewRecords(const ModelIndex& index, const Network& network);

  /// With their values of `held`. The `renewed` ones count as new, though the model has them.
  NewRecords(const Model& model, const Network& network, std::vector<NodeId> nodes,
             const std::vector<bool>& renewed);

  [[nodiscard]] TypeId model_type(NodeId node) const { return model_types[fresh.types.type_of(node)]; }
  [[nodiscard]] bool is_new(NodeId node) const { return old[node] == kNew; }
  [[nodiscard]] bool is_described(NodeId node) const;
  [[nodiscard]] const std::string& id(NodeId node) const;
  /// That of its record, if it has one here.
  [[nodiscard]] float own_time(NodeId node) const;
  [[nodiscard]] bool has_vector(NodeId node) const;
  /// Empty where it has none.
  [[nodiscard]] std::span<const float> sentence_vector(NodeId node) const;

  const Network& fresh;
  std::vector<TypeId> model_types;
  std::vector<int> model_relations;  ///< -1 for one that the model lacks and that has no edges
  std::vector<NodeId> old;           ///< the model's node, kNew or kAbsent
  /// The same, but with the model's node for one that is new again: it is renewed, or was added with no
  /// vector.
  std::vector<NodeId> held;
  /// In rising order, records that have an old node's id and quite another title.
  std::vector<NodeId> retitled;
  Graph graph;
  /// As in the model. An old node has the model's rows, and a new one zeros until it is placed.
  HostMatrix trained, vectors;
  /// By type, the sentence vectors of the rows with records, once they are embedded.
  std::vector<HostMatrix> sentence_vectors;
};

}  // namespace carl
