// The place where a model goes, and how a new one replaces an earlier one there.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace carl {

bool is_model_folder(const std::filesystem::path& folder);

/// Throws InputError unless a model could be written there: the folder is absent, empty or a model, and its
/// parent is writable.
void check_model_destination(const std::filesystem::path& folder);

/// The absolute path, in the folder's parent, of the folder's name with something before and after it.
std::filesystem::path beside(const std::filesystem::path& folder, const std::string& before,
                             const std::string& after);

/// How the names of the scratch folders for this destination begin.
std::filesystem::path scratch_stem(const std::filesystem::path& folder);

/// Has `write` fill a new folder, which then takes the place of `folder`.
void replace_model_folder(const std::filesystem::path& folder,
                          const std::function<void(const std::filesystem::path&)>& write);

/// Removes the scratch folders of runs that were killed, after finishing a replacement that one was in the
/// middle of. Only for the holder of the folder's lock.
void clear_leftovers(const std::filesystem::path& folder);

}  // namespace carl
