#include "tools/server/folder_watch.h"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

namespace carl::server {

FolderWatch::FolderWatch(std::filesystem::path folder)
    : folder_(std::move(folder)), seen_(listing()), latest_(seen_) {}

bool FolderWatch::has_changed() {
  const Listing before = std::exchange(latest_, listing());
  if (latest_ != before || latest_ == seen_) return false;
  seen_ = latest_;
  return true;
}

/// Of a user's own files beside the model, such as a log, none counts.
FolderWatch::Listing FolderWatch::listing() const {
  Listing files;
  const auto add = [&](const std::filesystem::path& file) {
    if (struct stat status{}; stat(file.c_str(), &status) == 0)
      files.push_back({static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
                       status.st_ctim.tv_nsec});
  };
  std::error_code absent;
  using Files = std::filesystem::directory_iterator;
  for (Files file(folder_, absent); file != Files(); file.increment(absent)) {
    const std::filesystem::path ending = file->path().extension();
    if (ending == ".yaml" || ending == ".npy" || ending == ".ids") add(*file);
  }
  using AllFiles = std::filesystem::recursive_directory_iterator;
  for (AllFiles file(folder_ / "state", absent); file != AllFiles(); file.increment(absent)) add(*file);
  std::ranges::sort(files);
  return files;
}

}  // namespace carl::server
