// The learner of rank 0. To the trainer it is one learner, and it has the workers do their parts.
#pragma once

#include "core/distributed/ranks.h"
#include "core/train/learner.h"

namespace carl {

/// For rank 0 of the context's job. It moves the content into a file that all ranks map, and has the
/// workers make their learners. The table has no values yet.
std::unique_ptr<Learner> start_split_training(Ranks& ranks, const RunContext& context, TrainingData& data);

}  // namespace carl
