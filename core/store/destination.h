// The place where a folder of results goes, such as a model, and how a new one replaces an earlier one there.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace carl {

/// What tells a folder that CARL wrote, and its own files from those that a user has put there.
struct FolderKind {
  const char* noun;
  const char* mark;  ///< a file without which the folder is not of this kind
  bool (*holds)(const std::filesystem::path& folder);
  std::vector<std::string> (*own_names)(const std::filesystem::path& folder);
};

const FolderKind& model_kind();
bool is_model_folder(const std::filesystem::path& folder);

/// Throws InputError unless the folder is absent, empty or of this kind, and its parent is writable.
void check_destination(const std::filesystem::path& folder, const FolderKind& kind);

/// The absolute path, in the folder's parent, of the folder's name with something before and after it.
std::filesystem::path beside(const std::filesystem::path& folder, const std::string& before,
                             const std::string& after);

/// How the names of the scratch folders for this destination begin.
std::filesystem::path scratch_stem(const std::filesystem::path& folder);

/// Has `write` fill a new folder, which then takes the place of `folder`.
void replace_folder(const std::filesystem::path& folder, const FolderKind& kind,
                    const std::function<void(const std::filesystem::path&)>& write);

/// Removes the scratch folders of runs that were killed, after finishing a replacement that one was in the
/// middle of. Only for the holder of the folder's lock.
void clear_leftovers(const std::filesystem::path& folder, const FolderKind& kind);

}  // namespace carl
