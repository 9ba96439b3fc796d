#pragma once

#include "core/train/problem.h"

namespace carl {

/// Word vectors from the corpus or a file, and random weights for the GRU and the features.
EncoderWeights initial_encoder(const Workplace& place, const Problem& problem);

/// The free vectors, one row a node.
Buffer<float> initial_table(const Workplace& place, const Problem& problem, const EncoderWeights& encoder);

}  // namespace carl
