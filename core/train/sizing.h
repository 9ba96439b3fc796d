#pragma once

#include "core/config/config.h"
#include "encoder/ragged.h"

namespace carl {

/// The cap that `auto` stands for. train.walks_per_step must be resolved.
Index automatic_steps(Index walkers, const Config& config);

/// Replaces each `auto` that depends on the size of the data. `walkers` counts the nodes that start walks.
void resolve_sizes(Index walkers, const TokenLists& texts, Config& config);

}  // namespace carl
