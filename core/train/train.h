#pragma once

#include "core/train/training_data.h"

namespace carl {

/// An error in the ranking's fit, which comes last. The vectors are finished, and must not be lost with it.
struct RankingFailed : std::runtime_error {
  RankingFailed(const std::string& cause, Model trained);

  std::shared_ptr<Model> model;  ///< whole, but with the built-in weights
};

/// Word vectors, then the network, then the finish and the ranking. Throws rather than return a value that is
/// not finite. It goes on from the context's checkpoints, and offers its own state to them.
Model train(const RunContext& context, TrainingData data);

}  // namespace carl
