// A model's network with the new records' new nodes and edges.
#pragma once

#include "core/new_nodes/new_records.h"
#include "core/run/context.h"

namespace carl {

/// Old nodes keep their rows, and new ones follow them in each type.
struct Growth {
  Growth(const Model& model, const NewRecords& records);

  NodeTypes types;
  /// The model's edges, then the new records' that it lacks.
  std::vector<Relation> relations;
  /// For each node of the new records, its number here, or NewRecords::kAbsent.
  std::vector<NodeId> nodes;
};

/// The model with the new nodes, edges and words. No vector that it held changes, and records that it holds
/// already change nothing at all. An outside work whose record is among the new ones becomes that node.
/// Throws InputError if a record has an old id and another title.
Model extend(Model model, const NewRecords& records, Reporter& reporter);

}  // namespace carl
