// The parameters that further training starts from. The data must have an earlier model.
#pragma once

#include "core/train/training_data.h"

namespace carl {

/// The earlier encoder, in which each new word points where the old words of its texts do.
EncoderWeights further_encoder(const TrainingData& data);

/// The id embeddings under which each node is where the earlier model had it. A node that has no vector yet
/// starts at random.
HostMatrix further_table(const RunContext& context, const TrainingData& data, const EncoderWeights& encoder);

}  // namespace carl
