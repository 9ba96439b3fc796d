// One step of a walk: which of its state's moves it takes.
#pragma once

#include "sampler/route.h"

namespace carl {

/// The summed weight of the node's edges over the state's moves.
inline float strength(const Route::State& state, NodeId node) {
  float total = 0;
  for (const Route::Move& move : state.moves) total += move.edges->strength(node);
  return total;
}

/// In proportion to the weight of the node's edges in each move; null at a dead end.
inline const Route::Move* choose_move(const Route::State& state, NodeId node, Random& random) {
  float left = state.moves.size() > 1 ? random.uniform() * strength(state, node) : 0;
  const Route::Move* chosen = nullptr;
  for (const Route::Move& move : state.moves) {
    const float weight = move.edges->strength(node);
    if (weight > 0) chosen = &move;
    left -= weight;
    if (left < 0) break;
  }
  return chosen;
}

}  // namespace carl
