// How far further training moves a model's vectors.
#pragma once

#include "core/train/training_data.h"

namespace carl {

/// Keeps a sample of the vectors of the first training, unless the model has one.
void sample_first_vectors(Model& model);

/// Says how far the vectors that were trained before have moved: in this run, and since the first training.
void report_movement(const EarlierModel& earlier, const Model& model, Reporter& reporter);

/// Gives each alias row the vector of the node that it stands for.
void refresh_alias_rows(Model& model);

}  // namespace carl
