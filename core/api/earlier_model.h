// The model that further training goes on from.
#pragma once

#include "core/api/state.h"
#include "core/resume/checkpoint_file.h"

namespace carl {

/// A copy that may be changed. Threads may be using the original.
std::unique_ptr<Engine::State> copy_for_training(Engine::State& original, const Processors& processors);

/// Extends the model with the run's records as carl_infer would, which gives the new nodes a place to start
/// from. `config` is the run's.
void add_new_records(const Training& training, const Config& config, Engine::State& earlier,
                     Reporter& reporter);

/// Whether the run has no step to take, which it then reports. `checkpoints` is null for a run with no
/// folder.
bool has_nothing_to_learn(const Training& training, const Config& config, const Engine::State& earlier,
                          const CheckpointFile* checkpoints, Reporter& reporter);

}  // namespace carl
