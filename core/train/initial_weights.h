#pragma once

#include "core/train/training_data.h"
#include "core/train/walk_plan.h"

namespace carl {

// In further training, both come from the earlier model.

/// Word vectors from the corpus or a file, and random weights for the GRU and the features.
EncoderWeights initial_encoder(const RunContext& context, const TrainingData& data);
/// The most of the back end's memory that it takes.
Index word_vector_bytes(const RunContext& context, const TrainingData& data);

/// The free vectors, one row a node. A warm start does not see the edges in `held_out`.
HostMatrix initial_table(const RunContext& context, const TrainingData& data, const EncoderWeights& encoder,
                         const EdgeSet& held_out = {});

}  // namespace carl
