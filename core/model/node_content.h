// A network's texts and features, in the form that a model's encoder reads. Training and new nodes share it.
#pragma once

#include "core/model/model.h"
#include "core/run/reporter.h"
#include "kernels/error.h"

namespace carl {

class NoFeatures : public InputError {
 public:
  using InputError::InputError;
};

/// Reads the features of the nodes of one type; `path` is a .npy file with a .ids file beside it. Reports
/// nodes that have no row and rows that have no node, and throws NoFeatures if there is no match at all.
Features read_features(const std::filesystem::path& path, const NodeTypes& types, TypeId type,
                       const NodeSet& nodes, Reporter& reporter);

/// The sentence vectors that are not zero, from a matrix for each type.
Features sentence_features(const NodeTypes& types, const std::function<const HostMatrix&(TypeId)>& vectors);

/// Gives every column mean zero and the same variance, and rows a mean squared length of one.
FeatureScaling fit_scaling(TypeId type, const HostMatrix& features);
void apply_scaling(const FeatureScaling& scaling, HostMatrix& features);

/// The sequences and bags of `texts`, which are in the model's vocabulary.
Content text_content(const Model& model, const TokenLists& texts, int threads = 1);

}  // namespace carl
