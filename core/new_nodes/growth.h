// A model's network with an arrival's new nodes and edges.
#pragma once

#include "core/new_nodes/arrival.h"

namespace carl {

/// Old nodes keep their rows, and new ones follow them in each type.
struct Growth {
  Growth(const Model& model, const Arrival& arrival);

  NodeTypes types;
  /// The model's edges, then the arrival's that it lacks.
  std::vector<Relation> relations;
  /// For each node of the arrival, its number here, or Arrival::kAbsent.
  std::vector<NodeId> nodes;
};

/// The model with the new nodes and edges. Nothing that it held changes, so an arrival that it holds already
/// changes nothing at all. Throws InputError if most records with an old id have another title.
Model extend(Model model, const Arrival& arrival, Reporter& reporter);

}  // namespace carl
