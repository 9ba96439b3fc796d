#pragma once

#include <span>
#include <vector>

#include "core/map/position.h"

namespace carl {

/// The repulsive half of t-SNE's gradient. With q(i, j) = 1 / (1 + |y_i - y_j|^2), point i is pushed by
///     sum_j q(i, j)^2 (y_i - y_j) / (sum of q over all pairs of distinct points).
/// Distant points act in groups, as in Barnes and Hut's method, so the cost is n log n.
std::vector<Position> repulsion(std::span<const Position> positions, int threads);

}  // namespace carl
