#pragma once

#include "core/train/problem.h"

namespace carl {

/// Word vectors, then the network, then the finish. Throws rather than return a value that is not finite.
Model train(const Workplace& place, Problem problem);

}  // namespace carl
