// Training that goes on from a model, so that its vectors stay aligned. docs/method/method.md gives the
// rules.
#pragma once

#include "core/train/training_data.h"

namespace carl {

/// Throws InputError, with what to do instead, if the model holds too little to go on from.
void check_trainable(const Model& model);

/// Tells the user if so much has been added to the model that it should be trained further.
void note_if_training_is_due(const Model& model, Reporter& reporter);

/// The data of a model that has been extended by any new records. `config` is from load_config_over.
TrainingData further_training_data(Model model, const Config& config, int threads, Reporter& reporter);

}  // namespace carl
