// Points in the plane that keep their nearest neighbours near.
#pragma once

#include "core/map/neighbours.h"
#include "core/map/position.h"
#include "core/run/context.h"

namespace carl {

/// The rows along their two leading principal axes. They must be centred.
std::vector<Position> principal_plane(Backend& backend, const HostMatrix& rows);

/// t-SNE (van der Maaten and Hinton 2008) from `start`, whose scale does not matter. A neighbour attracts by
/// its rank rather than its distance, so equal vectors need no special care.
std::vector<Position> lay_out(const RunContext& context, const Neighbours& neighbours,
                              std::vector<Position> start, RandomKey key);

inline constexpr Index kMeasuredNeighbours = 10;

/// The share of a point's kMeasuredNeighbours nearest that are among as many nearest in the plane, both taken
/// from `among`. It is the mean over an even sample of `among`, which must be larger than that count.
double kept_neighbours(const Neighbours& neighbours, std::span<const Position> positions, PointRange among);

}  // namespace carl
