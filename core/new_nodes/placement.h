// Vectors for new nodes that have no content, from their edges. docs/method/method.md gives the formulas.
#pragma once

#include <array>
#include <map>

#include "core/finish/hub_fit.h"
#include "core/new_nodes/new_records.h"

namespace carl {

enum class Placement {
  peers,  ///< its neighbours, and their other neighbours of its own type: its papers and its co-authors
  walks,  ///< the paper's online update
  mean    ///< the mean of its neighbours' final vectors
};
inline constexpr std::array<std::string_view, 3> kPlacementNames{"peers", "walks", "mean"};

/// Throws InputError for a name that is not one of kPlacementNames, in any letter case.
Placement placement_named(const std::string& name);

class Placer {
 public:
  Placer(const RunContext& context, const ModelIndex& index) : context_(context), index_(&index) {}

  /// Gives a vector to each new node that has none and that edges lead from to one that has. Hubs are fitted
  /// as the old ones were, whatever the method.
  void place(Placement method, NewRecords& records);

 private:
  void place_nodes(Placement method, const std::vector<NodeId>& nodes, NewRecords& records);
  void place_hubs(TypeId hub, const std::vector<NodeId>& nodes, NewRecords& records);

  RunContext context_;
  const ModelIndex* index_;
  std::map<TypeId, HubVisits> old_visits_;
};

}  // namespace carl
