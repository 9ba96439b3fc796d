// The model folder. docs/model-folder.md describes its files.
#pragma once

#include <filesystem>

#include "core/model.h"

namespace carl {

inline constexpr int kModelFormat = 1;

bool is_model_folder(const std::filesystem::path& folder);

/// Throws InputError unless save_model could write there: the folder is absent, empty or a model, and its
/// parent is writable.
void check_model_destination(const std::filesystem::path& folder);

/// The folder appears whole or not at all. Files that a user put beside an earlier model stay.
void save_model(const Model& model, const std::filesystem::path& folder);

/// Throws InputError for a folder that is not a model, is damaged, or has a newer format.
Model load_model(const std::filesystem::path& folder);

}  // namespace carl
