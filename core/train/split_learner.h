// The learner of one rank among several. Every trained parameter is a SplitTable. A step fetches the rows
// that its batch needs, finds their gradients as a single process would, and sends those to the rows' owners.
#pragma once

#include "core/run/device.h"
#include "core/train/learner.h"

namespace carl {

/// For the leader of the context's job. It moves the content into a file that all ranks map, and has the
/// helpers make their learners. The table has no values yet.
std::unique_ptr<Learner> lead_training(const RunContext& context, TrainingData& data);

/// For a helper: follows the leader's orders until the job ends.
void help_training(Ranks& ranks, Device device, int threads, Reporter& reporter);

}  // namespace carl
