#pragma once

#include "core/model/model.h"

namespace carl {

/// The cap that `auto` stands for in this model, if so many of its nodes start walks. train.walks_per_step
/// must be resolved.
Index automatic_steps(Index walkers, const Model& model);

/// Replaces each `auto` that depends on the size of the data, and returns that cap.
Index resolve_sizes(Index walkers, const TokenLists& texts, Model& model);

}  // namespace carl
