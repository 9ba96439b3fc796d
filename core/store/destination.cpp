#include "core/store/destination.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "core/config/yaml_file.h"
#include "core/io/output_file.h"
#include "core/io/permissions.h"
#include "core/store/history_files.h"
#include "core/store/merges.h"
#include "kernels/error.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

// In a scratch folder, these two names are only ever given to whole folders.
constexpr const char* kStaged = "model";
constexpr const char* kEarlier = "earlier";

/// Absolute, through symbolic links, and with no separator at the end.
fs::path resolved(const fs::path& folder) {
  std::error_code error;
  const fs::path path = fs::weakly_canonical(fs::absolute(folder), error);
  if (error) throw InputError(fmt::format("cannot write {}: {}", folder.string(), error.message()));
  return path.has_filename() ? path : path.parent_path();
}

/// Whether renaming the folder would fail, or would strand the user's shell in a deleted one.
bool is_pinned(const fs::path& target) {
  struct stat own{};
  struct stat parent{};
  if (stat(target.c_str(), &own) != 0 || stat(target.parent_path().c_str(), &parent) != 0) return false;
  const fs::path here = fs::current_path();
  return own.st_dev != parent.st_dev || std::ranges::mismatch(target, here).in1 == target.end();
}

std::vector<std::string> names_of_model(const fs::path& folder) {
  std::vector<std::string> names{"model.yaml", "state"};
  const YAML::Node manifest = config::read_yaml_map(folder / "model.yaml");
  if (manifest["carl_model_format"].as<int>(0) > 3) names.emplace_back(kMergesFile);
  for (const auto& type : manifest["types"]) {
    for (const char* extension : {".npy", ".ids"}) names.push_back(type["name"].Scalar() + extension);
    if (type["alias_rows"]) names.emplace_back(kAliasRowsFile);
  }
  return names;
}

/// What a folder holds besides its own files. Throws InputError if `successor` has a name among those.
std::vector<fs::path> foreign_entries(const fs::path& folder, const FolderKind& kind,
                                      const fs::path& successor) {
  std::vector<fs::path> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    entries.push_back(entry.path().filename());
  for (const std::string& name : kind.own_names(folder)) std::erase(entries, name);
  for (const fs::path& name : entries) {
    if (!fs::exists(successor / name)) continue;
    throw InputError(fmt::format("{} is not part of the earlier {}, and would be overwritten",
                                 (folder / name).string(), kind.noun));
  }
  return entries;
}

/// Puts `staged` in the place of `target`, and carries over what an earlier folder held besides.
void move_into_place(const fs::path& staged, const fs::path& target, const FolderKind& kind) {
  keep_permissions_within(target, staged, target / kind.mark);
  if (!kind.holds(target)) return fs::rename(staged, target);
  const std::vector<fs::path> foreign = foreign_entries(target, kind, staged);
  fs::path earlier = staged;
  if (renameat2(AT_FDCWD, staged.c_str(), AT_FDCWD, target.c_str(), RENAME_EXCHANGE) != 0) {
    // Network file systems cannot swap two folders. Between these renames the name is absent, never partial.
    earlier.replace_filename(kEarlier);
    fs::rename(target, earlier);
    fs::rename(staged, target);
  }
  for (const fs::path& name : foreign) fs::rename(earlier / name, target / name);
}

/// Renames a scratch folder so that no later run clears it, and returns where it now is.
fs::path rescue(const fs::path& scratch, const fs::path& target) {
  const fs::path kept =
      beside(target, "", ".rescued-" + scratch.string().substr(scratch_stem(target).string().size()));
  std::error_code error;
  fs::rename(scratch, kept, error);
  return error ? scratch : kept;
}

void clear_scratch(const fs::path& scratch, const fs::path& target, const FolderKind& kind) {
  for (const fs::path& whole : {scratch / kStaged, scratch / kEarlier}) {
    if (!kind.holds(whole)) continue;
    if (fs::exists(target)) {
      for (const fs::path& name : foreign_entries(whole, kind, target))
        fs::rename(whole / name, target / name);
      fs::remove(whole / kind.mark);  // first, so that half a folder never passes for a whole one
    } else {
      fs::rename(whole, target);
    }
  }
  fs::remove_all(scratch);
}

}  // namespace

const FolderKind& model_kind() {
  static constexpr FolderKind kModel{"model", "model.yaml", is_model_folder, names_of_model};
  return kModel;
}

bool is_model_folder(const fs::path& folder) {
  try {
    return config::read_yaml_map(folder / "model.yaml")["carl_model_format"].IsDefined();
  } catch (const InputError&) {
    return false;
  }
}

fs::path beside(const fs::path& folder, const std::string& before, const std::string& after) {
  constexpr std::size_t kMaxNameBytes = 220;  // of the 255 that a file system allows
  const fs::path target = resolved(folder);
  return target.parent_path() / (before + target.filename().string().substr(0, kMaxNameBytes) + after);
}

fs::path scratch_stem(const fs::path& folder) {
  return beside(folder, ".", ".carl-");
}

void check_destination(const fs::path& folder, const FolderKind& kind) {
  const fs::path target = resolved(folder);
  const bool is_earlier = kind.holds(target);
  if (!is_earlier && fs::exists(target) && !(fs::is_directory(target) && fs::is_empty(target))) {
    throw InputError(
        fmt::format("{} exists and is not a CARL {}, so it will not be replaced; choose another --out",
                    folder.string(), kind.noun));
  }
  if (is_pinned(target)) {
    throw InputError(fmt::format(
        "{} is a mount point or holds the current folder, so it cannot be replaced whole; use --out {}",
        folder.string(), (folder / kind.noun).string()));
  }
  if (is_earlier && access(target.c_str(), W_OK) != 0)
    throw InputError(
        fmt::format("cannot replace the {} in {}: {}", kind.noun, folder.string(), std::strerror(errno)));
  fs::path existing = target.parent_path();
  while (!fs::exists(existing)) existing = existing.parent_path();
  const ScratchFolder probe(existing, scratch_stem(target).filename());
}

void replace_folder(const fs::path& folder, const FolderKind& kind,
                    const std::function<void(const fs::path&)>& write) {
  const fs::path target = resolved(folder);
  ScratchFolder scratch(target.parent_path(), scratch_stem(target).filename());
  write(scratch.path() / "partial");
  fs::rename(scratch.path() / "partial", scratch.path() / kStaged);
  try {
    check_destination(folder, kind);  // it may have changed meanwhile
    move_into_place(scratch.path() / kStaged, target, kind);
  } catch (const std::runtime_error& error) {
    const fs::path kept = rescue(scratch.path(), target);
    scratch.keep();
    throw InputError(fmt::format("{}. Nothing is lost: see {}", error.what(), (kept / kStaged).string()));
  }
  sync_folder(target.parent_path());
  for (const char* name : {kStaged, kEarlier}) {
    std::error_code ignored;
    fs::remove(scratch.path() / name / kind.mark, ignored);
  }
}

void clear_leftovers(const fs::path& folder, const FolderKind& kind) {
  const fs::path target = resolved(folder);
  const std::string stem = scratch_stem(target);
  std::vector<fs::path> leftovers;
  std::error_code unlisted;
  for (const fs::directory_entry& entry : fs::directory_iterator(target.parent_path(), unlisted)) {
    const std::string& name = entry.path().native();
    if (name.starts_with(stem) && name.size() == stem.size() + ScratchFolder::kRandomLetters)
      leftovers.push_back(entry);
  }
  for (const fs::path& scratch : leftovers) {
    try {
      clear_scratch(scratch, target, kind);
    } catch (const std::runtime_error&) {
      rescue(scratch, target);  // it may hold files of the user's
    }
  }
}

}  // namespace carl
