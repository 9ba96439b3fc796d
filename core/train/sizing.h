#pragma once

#include "core/config/config.h"
#include "encoder/ragged.h"

namespace carl {

/// Replaces each `auto` that depends on the size of the data. `walkers` counts the nodes that start walks.
void resolve_sizes(Index walkers, const TokenLists& texts, Config& config);

}  // namespace carl
