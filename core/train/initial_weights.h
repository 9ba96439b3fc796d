// The parameters that a fresh training starts from.
#pragma once

#include "core/train/training_data.h"
#include "core/train/walk_plan.h"

namespace carl {

/// Word vectors from the corpus or a file, and random weights for the GRU and the features.
EncoderWeights initial_encoder(const RunContext& context, const TrainingData& data);
/// The most of the back end's memory that it takes.
Index word_vector_bytes(const RunContext& context, const TrainingData& data);

/// The id embeddings, one row a node: random, or zero where they are added to an encoding.
HostMatrix random_table(const RunContext& context, const TrainingData& data);
/// The same after model.warm_start, if that is set.
HostMatrix initial_table(const RunContext& context, const TrainingData& data, const EncoderWeights& encoder);

}  // namespace carl
