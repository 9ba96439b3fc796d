// The vectors of new nodes, as the interface returns and writes them.
#pragma once

#include "core/api/carl.h"
#include "core/new_nodes/infer.h"

namespace carl {

/// Throws InputError if vectors in `out` would replace a model's, or a file of features.
void check_vector_output(const Model& model, const FeatureFiles& features, const std::filesystem::path& out,
                         const std::filesystem::path& new_model = {});

/// Each type of the records has an entry, even if it has no vector. Types with content come first.
std::vector<Engine::Vectors> take_vectors(const Model& model, Embedding& embedding);

/// With the merges of `records`. An empty folder name writes nothing.
void write_vector_output(const Model& model, const Topology& records,
                         std::span<const Engine::Vectors> results, const std::filesystem::path& folder,
                         Reporter& reporter);

}  // namespace carl
