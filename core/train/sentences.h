#pragma once

#include "core/train/training_data.h"

namespace carl {

/// Gives the nodes with text their sentence vectors, unless they have them, and makes those the last set of
/// features. The vectors are in every checkpoint while the result lives. The model must have a pretrained
/// encoder.
[[nodiscard]] std::unique_ptr<Checkpoints::Part> add_sentences(const RunContext& context, TrainingData& data);

/// The most of the back end's memory that it takes. Zero for a model with no pretrained encoder.
Index sentence_bytes(const RunContext& context, const Model& model);

}  // namespace carl
