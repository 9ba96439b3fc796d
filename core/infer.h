// Vectors for new nodes, with the model frozen.
#pragma once

#include <map>

#include "core/io/npy.h"
#include "core/model.h"

namespace carl {

/// By type name, a vector for each node of `fresh` that has a record of its own. It comes from the node's
/// text and features and its edges to the model's nodes, and never depends on the other new nodes. A node
/// with nothing that the model knows gets zeros, and a warning.
std::map<std::string, NamedVectors> embed(const Workplace& place, const Model& model, const Network& fresh,
                                          const std::map<std::string, std::filesystem::path>& feature_files);

/// The vector of a new node with this text and no edges. Throws InputError if the model knows no word of it.
std::vector<float> embed_text(const Workplace& place, const Model& model, const std::string& text);

/// The type that free text is taken to be of. Throws InputError if the model has no text.
TypeId text_type(const Model& model);

}  // namespace carl
