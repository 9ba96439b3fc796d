// New nodes' texts and features, as the model's encoder reads them.
#pragma once

#include <map>

#include "core/model/model.h"
#include "core/run/context.h"

namespace carl {

/// By type name, a .npy file with a .ids file beside it.
using FeatureFiles = std::map<std::string, std::filesystem::path>;

// In both, `texts` are in the numbers of the model's vocabulary.

/// Texts alone.
Content new_content(const Model& model, const TokenLists& texts);

/// Reports the words that the model lacks, and nodes that lack features which the model was trained with.
Content new_content(const Model& model, const Network& fresh, const TokenLists& texts,
                    const FeatureFiles& files, Reporter& reporter);

}  // namespace carl
