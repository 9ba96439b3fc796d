#pragma once

#include "core/model/model.h"
#include "sampler/graph.h"

namespace carl {

/// Turns random vectors, one a node, into vectors near the span of the graph's leading eigenvectors, by
/// subspace iteration. The graph's edges to hubs are not used.
HostMatrix spectral_start(const Model& model, const Graph& graph, HostMatrix vectors, int threads);

}  // namespace carl
