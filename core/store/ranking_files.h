// The files that only searches read: the indexes of words, and the ranking's weights.
#pragma once

#include <filesystem>

#include "core/model/model.h"

namespace carl {

void write_ranking_files(const Model& model, const std::filesystem::path& state);
/// For a model whose nodes have been read. Throws InputError for a file that does not fit them.
void read_ranking_files(const std::filesystem::path& state, Model& model);

}  // namespace carl
