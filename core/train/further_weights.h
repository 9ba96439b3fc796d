// The parameters that further training starts from. The data must have an earlier model.
#pragma once

#include "core/train/training_data.h"

namespace carl {

/// The earlier encoder, in which each new word points where the old words of its texts do.
EncoderWeights further_encoder(const TrainingData& data);

/// The free vectors under which each node is where the earlier model had it. `table` comes with a fresh
/// start, which serves the nodes that have no vector yet.
void continue_table(const RunContext& context, const TrainingData& data, const EncoderWeights& encoder,
                    HostMatrix& table);

}  // namespace carl
