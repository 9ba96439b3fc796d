#pragma once

#include "core/train/training_data.h"

namespace carl {

/// Word vectors, then the network, then the finish and the ranking. Throws rather than return a value that is
/// not finite. It goes on from the context's checkpoints, and offers its own state to them.
Model train(const RunContext& context, TrainingData data);

}  // namespace carl
