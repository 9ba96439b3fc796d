// How many steps a training takes, and at which rates.
#pragma once

#include "core/train/step_loop.h"

namespace carl {

/// The step by which the constant rate must end, for the fall to fit under the cap.
constexpr Index latest_turn(Index cap) {
  return cap * 2 / 3;
}

/// Trains at a constant rate for two thirds of train.max_steps or, under train.stop=loss, until the loss is
/// level; then for half as many steps again, with the rate falling linearly to zero. While the rate is
/// constant, `give_up` is told the steps so far now and then, and may end the run there.
void run_fresh_schedule(const RunContext& context, const TrainingData& data, const WalkPlan& plan,
                        StepLoop& loop, const std::function<bool(Index)>& give_up = {});

/// A fixed number of steps, near what is new to the earlier model.
void run_further_schedule(const RunContext& context, const TrainingData& data, StepLoop& loop);

}  // namespace carl
