// The learner of one rank among several. Every trained parameter is a SplitTable. A step fetches the rows
// that its batch needs, finds their gradients as a single process would, and sends those to the rows' owners.
#pragma once

#include "core/distributed/ranks.h"
#include "core/run/device.h"
#include "core/train/learner.h"

namespace carl {

/// For rank 0 of the context's job. It moves the content into a file that all ranks map, and has the
/// workers make their learners. The table has no values yet.
std::unique_ptr<Learner> start_split_training(Ranks& ranks, const RunContext& context, TrainingData& data);

/// For a worker: follows rank 0's commands until the job ends.
void serve_as_worker(Ranks& ranks, Device device, int threads, Reporter& reporter);

}  // namespace carl
