#pragma once

#include <vector>

#include "sampler/graph.h"

namespace carl {

/// Finds the types, such as venues or genres, whose few nodes touch so much of the network that a walk
/// through one forgets where it came from. A type is a hub if
///  - its nodes have ten edges or more on average,
///  - its typical edge ends at a node whose degree exceeds both the square root of the number of nodes and
///    four times the same figure for every type that it is joined to, and
///  - most other nodes, and some of every other type, still have an edge without it.
std::vector<TypeId> find_hub_types(const Graph& graph);

}  // namespace carl
