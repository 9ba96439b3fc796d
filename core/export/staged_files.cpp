#include "core/export/staged_files.h"

#include <fmt/format.h>

#include "core/io/permissions.h"
#include "core/store/history_files.h"
#include "core/store/merges.h"
#include "core/store/model_store.h"
#include "kernels/error.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

/// A file with any other name may stand beside a model's own.
bool is_part_of_a_model(const fs::path& target) {
  for (fs::path path = target; path.has_relative_path(); path = path.parent_path()) {
    const bool reserved = path.filename() == "model.yaml" || path.filename() == "state" ||
                          path.filename() == kMergesFile || path.filename() == kAliasRowsFile ||
                          path.extension() == ".npy" || path.extension() == ".ids";
    if (reserved && is_model_folder(path.parent_path())) return true;
  }
  return false;
}

bool one_holds_the_other(const fs::path& a, const fs::path& b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  return in_a == a.end() || in_b == b.end();
}

}  // namespace

fs::path StagedFiles::add(const fs::path& destination) {
  const auto refuse_if = [&](bool bad, std::string_view why) {
    if (bad) throw InputError(fmt::format("cannot write {}: {}", destination.string(), why));
  };
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(destination), error);
  refuse_if(static_cast<bool>(error), error.message());
  refuse_if(!target.has_filename() || (fs::exists(target) && !fs::is_regular_file(target)),
            "it is a folder or a device; name a file");
  refuse_if(is_part_of_a_model(target), "it is part of a model; choose another name");
  for (const File& file : files_)
    refuse_if(one_holds_the_other(file.target, target), "another output goes there");

  fs::path folder = target.parent_path();
  while (!fs::exists(folder)) folder = folder.parent_path();
  File& file = files_.emplace_back(target, folder);
  return file.staged = file.scratch.path() / destination.filename();
}

void StagedFiles::commit() {
  for (const File& file : files_) fs::create_directories(file.target.parent_path());
  // A new file among earlier ones, as a round's first upload is, is as private as they are.
  for (const File& file : files_) {
    const auto is_earlier_sibling = [&](const File& other) {
      return other.target.parent_path() == file.target.parent_path() && fs::exists(other.target);
    };
    const auto sibling = std::ranges::find_if(files_, is_earlier_sibling);
    if (sibling != files_.end())
      keep_permissions(fs::exists(file.target) ? file.target : sibling->target, file.staged);
  }
  for (const File& file : files_) fs::rename(file.staged, file.target);
}

}  // namespace carl
