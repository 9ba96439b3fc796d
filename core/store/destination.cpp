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

// In a scratch folder, these two names are only ever given to whole models.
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

/// What a model folder holds besides the model. Throws InputError if `successor` has a name among those.
std::vector<fs::path> foreign_entries(const fs::path& folder, const fs::path& successor) {
  std::vector<fs::path> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    entries.push_back(entry.path().filename());
  std::erase(entries, "model.yaml");
  std::erase(entries, "state");
  const YAML::Node manifest = config::read_yaml_map(folder / "model.yaml");
  if (manifest["carl_model_format"].as<int>(0) > 3) std::erase(entries, kMergesFile);
  for (const auto& type : manifest["types"]) {
    for (const char* extension : {".npy", ".ids"}) std::erase(entries, type["name"].Scalar() + extension);
    if (type["alias_rows"]) std::erase(entries, kAliasRowsFile);
  }
  for (const fs::path& name : entries) {
    if (!fs::exists(successor / name)) continue;
    throw InputError(fmt::format("{} is not part of the earlier model, and would be overwritten",
                                 (folder / name).string()));
  }
  return entries;
}

/// Puts `staged` in the place of `target`, and carries over what an earlier model's folder held besides.
void move_into_place(const fs::path& staged, const fs::path& target) {
  keep_permissions_within(target, staged, target / "model.yaml");
  if (!is_model_folder(target)) return fs::rename(staged, target);
  const std::vector<fs::path> foreign = foreign_entries(target, staged);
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

void clear_scratch(const fs::path& scratch, const fs::path& target) {
  for (const fs::path& model : {scratch / kStaged, scratch / kEarlier}) {
    if (!is_model_folder(model)) continue;
    if (fs::exists(target)) {
      for (const fs::path& name : foreign_entries(model, target)) fs::rename(model / name, target / name);
      fs::remove(model / "model.yaml");  // first, so that half a model never passes for one
    } else {
      fs::rename(model, target);
    }
  }
  fs::remove_all(scratch);
}

}  // namespace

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

void check_model_destination(const fs::path& folder) {
  const fs::path target = resolved(folder);
  const bool is_model = is_model_folder(target);
  if (!is_model && fs::exists(target) && !(fs::is_directory(target) && fs::is_empty(target))) {
    throw InputError(
        fmt::format("{} exists and is not a CARL model, so it will not be replaced; choose another --out",
                    folder.string()));
  }
  if (is_pinned(target)) {
    throw InputError(fmt::format(
        "{} is a mount point or holds the current folder, so it cannot be replaced whole; use --out {}",
        folder.string(), (folder / "model").string()));
  }
  if (is_model && access(target.c_str(), W_OK) != 0)
    throw InputError(
        fmt::format("cannot replace the model in {}: {}", folder.string(), std::strerror(errno)));
  fs::path existing = target.parent_path();
  while (!fs::exists(existing)) existing = existing.parent_path();
  const ScratchFolder probe(existing, scratch_stem(target).filename());
}

void replace_model_folder(const fs::path& folder, const std::function<void(const fs::path&)>& write) {
  const fs::path target = resolved(folder);
  ScratchFolder scratch(target.parent_path(), scratch_stem(target).filename());
  write(scratch.path() / "partial");
  fs::rename(scratch.path() / "partial", scratch.path() / kStaged);
  try {
    check_model_destination(folder);  // it may have changed during training
    move_into_place(scratch.path() / kStaged, target);
  } catch (const std::runtime_error& error) {
    const fs::path kept = rescue(scratch.path(), target);
    scratch.keep();
    throw InputError(fmt::format("{}. Nothing is lost: see {}", error.what(), (kept / kStaged).string()));
  }
  sync_folder(target.parent_path());
  for (const char* name : {kStaged, kEarlier}) {
    std::error_code ignored;
    fs::remove(scratch.path() / name / "model.yaml", ignored);
  }
}

void clear_leftovers(const fs::path& folder) {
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
      clear_scratch(scratch, target);
    } catch (const std::runtime_error&) {
      rescue(scratch, target);  // it may hold files of the user's
    }
  }
}

}  // namespace carl
