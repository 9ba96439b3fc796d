// What every rank but rank 0 does. It reads no input and writes no model.
#pragma once

#include "core/distributed/ranks.h"
#include "core/run/device.h"

namespace carl {

/// Follows rank 0's commands until the job ends.
void serve_as_worker(Ranks& ranks, Device device, int threads, Reporter& reporter);

}  // namespace carl
