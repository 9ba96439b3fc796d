#pragma once

#include "core/train/learner.h"

namespace carl {

/// Trains until the config's rule (train.stop) or its cap ends the run, and returns the steps taken.
Index run_schedule(const Workplace& place, const Problem& problem, Learner& learner);

}  // namespace carl
