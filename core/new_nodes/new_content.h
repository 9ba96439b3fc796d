// New nodes' texts and features, as the model's encoder reads them.
#pragma once

#include <map>

#include "core/model/model.h"
#include "core/run/context.h"

namespace carl {

/// By type name, a .npy file with a .ids file beside it.
using FeatureFiles = std::map<std::string, std::filesystem::path>;

/// Texts alone, without the words that the model lacks.
Content new_content(const Model& model, const Corpus& corpus);

/// Reports the words that the model lacks, and nodes that lack features which the model was trained with.
Content new_content(const Model& model, const Network& fresh, const FeatureFiles& files, Reporter& reporter);

}  // namespace carl
