// The stage of a run that trains the parameters.
#pragma once

#include "core/train/step_loop.h"

namespace carl {

/// Where a training starts, and how it goes on from there.
struct Start {
  EncoderWeights (*encoder)(const RunContext&, const TrainingData&);
  HostMatrix (*table)(const RunContext&, const TrainingData&, const EncoderWeights&);
  void (*schedule)(const RunContext&, const TrainingData&, StepLoop&);
};

struct Optimised {
  EncoderWeights encoder;
  HostMatrix table;  ///< the id embeddings
  // These two go on from those of the data's model.
  Index steps = 0;
  HostMatrix losses;
};

/// Makes the learner, from the model's encoder and with no values in its table.
using LearnerMaker = std::function<std::unique_ptr<Learner>(const RunContext&, TrainingData&)>;
std::unique_ptr<Learner> local_learner(const RunContext& context, TrainingData& data);

/// Goes on from the context's checkpoints, and offers its state to them. It frees what the data needs no
/// more, and the optimiser's state is gone on return.
Optimised optimise(const RunContext& context, TrainingData& data, const Start& start,
                   const LearnerMaker& make_learner);

/// Part of what a text encoder has learned holds for the training texts alone. This moves it back towards its
/// start, by finish.text_blend.
EncoderWeights shrunk(const Model& model, const EncoderWeights& start, EncoderWeights trained);

/// Throws std::runtime_error if training has diverged. The last update comes after the last reading of the
/// loss, and skip-gram takes no readings.
void require_finite(const HostMatrix& matrix);

}  // namespace carl
