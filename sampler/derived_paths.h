#pragma once

#include <vector>

#include "sampler/route.h"

namespace carl {

/// Meta-paths that between them walk every relation with edges, in the manner of APA, APPA and APVPA. A
/// relation is walked to and fro, unless one of its ends, P, has a leading relation to a third type, A: one
/// that reaches most nodes of P and, between two types, has more edges. Then it is walked from A to A.
std::vector<MetaPath> derive_metapaths(const Graph& graph);

}  // namespace carl
