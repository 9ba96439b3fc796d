// The stage of a run that chooses its settings and fits its ranking, on a part of the network that is held
// out.
#pragma once

#include "core/train/training_data.h"

namespace carl {

struct Validation {
  std::vector<std::pair<std::string, std::string>> choices;  ///< a value for each undecided key
  Index steps = 0;                  ///< to train for, if the lists stop improving before train.max_steps
  Json scorers = Json::array();     ///< see json_of
  std::vector<std::string> report;  ///< the lines that end the run

  void archive(Archive& archive);
};

/// Trains a proxy model only if there is something to choose or to fit.
Validation validate(const RunContext& context, const TrainingData& data);

}  // namespace carl
