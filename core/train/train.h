#pragma once

#include "core/train/optimise.h"

namespace carl {

/// Validation, then the word vectors, the steps and the finish. Throws rather than return a value that is not
/// finite. It goes on from the context's checkpoints, and offers its own state to them.
Model train(const RunContext& context, TrainingData data, const LearnerMaker& make_learner = local_learner);

}  // namespace carl
