#pragma once

#include "core/train/problem.h"

namespace carl {

/// Word vectors, then the network, then the finish. Throws rather than return a value that is not finite.
/// It goes on from the workplace's checkpoints, and offers its own state to them.
Model train(const Workplace& place, Problem problem);

}  // namespace carl
