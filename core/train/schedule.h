#pragma once

#include "core/train/holdout.h"

namespace carl {

/// Trains at a constant rate until the rule train.stop finds progress level, or for two thirds of the cap;
/// then on all edges for half as many steps again, with the rate falling linearly to zero. Sets the model's
/// steps and losses. Further training takes a fixed number of steps instead.
void run_schedule(const RunContext& context, TrainingData& data, const Holdout& holdout, Learner& learner);

}  // namespace carl
