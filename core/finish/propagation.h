// Smoothing vectors over the edges of a network. docs/method/method.md gives the formulas.
#pragma once

#include "core/model/model.h"

namespace carl {

/// vector = unit(unit(vector) + unit(neighbours))
void blend(std::span<float> vector, std::span<const float> neighbours);

/// In each round, every vector is blended with the weighted sum of its neighbours'.
void propagate(const Graph& graph, Index rounds, int threads, HostMatrix& vectors);

/// The mean of the unit vectors of each type; zero vectors do not count.
HostMatrix mean_directions(const NodeTypes& types, const HostMatrix& vectors, int threads);

/// Smooths the vectors until about eight directions are left, which tell the network's largest communities
/// apart. It is a power iteration, so from any start these are near the graph's leading eigenvectors. The
/// result is centred, and of unit length where a node stands out at all. The graph's edges to hubs are not
/// used.
HostMatrix spectral_embedding(const Model& model, const Graph& graph, HostMatrix vectors, int threads);

/// vector = unit(unit(vector) + weight * embedding), for the spectral embedding that starts from these
/// vectors.
void add_spectral_embedding(const Model& model, const Graph& graph, float weight, int threads,
                            HostMatrix& vectors);

/// Zero rows stay zero.
void set_unit_lengths(int threads, HostMatrix& vectors);

}  // namespace carl
