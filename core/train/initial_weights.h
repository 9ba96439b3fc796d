#pragma once

#include "core/train/problem.h"
#include "core/train/walk_plan.h"

namespace carl {

/// Word vectors from the corpus or a file, and random weights for the GRU and the features.
EncoderWeights initial_encoder(const Workplace& place, const Problem& problem);

/// The free vectors, one row a node. A warm start does not see the edges in `held_out`.
Buffer<float> initial_table(const Workplace& place, const Problem& problem, const EncoderWeights& encoder,
                            const EdgeSet& held_out = {});

}  // namespace carl
