#include "core/store/folder_lock.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "kernels/error.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

bool is_still_at(int file, const fs::path& path) {
  struct stat opened{};
  struct stat named{};
  return fstat(file, &opened) == 0 && stat(path.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

}  // namespace

FolderLock::FolderLock(const fs::path& folder, const FolderKind& kind)
    : path_(beside(folder, ".", ".lock")), existing_(path_.parent_path()) {
  while (!fs::exists(existing_)) existing_ = existing_.parent_path();
  // A holder removes the file as it leaves, so a lock counts only on the file that still has the name.
  constexpr int kTries = 10;
  for (int tries = 1;; ++tries) {
    std::error_code error;
    fs::create_directories(path_.parent_path(), error);
    if (!error) file_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file_ < 0) {
      throw InputError(
          fmt::format("cannot write {}: {}", path_.string(), error ? error.message() : std::strerror(errno)));
    }
    if (flock(file_, LOCK_EX | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK) return;
      close(file_);
      throw InputError(
          fmt::format("another run is writing {}; wait for it, or choose another folder", folder.string()));
    }
    if (is_still_at(file_, path_) || tries == kTries) break;
    close(file_);
    file_ = -1;
  }
  clear_leftovers(folder, kind);
}

FolderLock::~FolderLock() {
  unlink(path_.c_str());
  close(file_);
  // The folders that were made for the lock go too, unless something was put in them.
  fs::path made = path_.parent_path();
  while (made != existing_ && rmdir(made.c_str()) == 0) made = made.parent_path();
}

}  // namespace carl
