#pragma once

#include "core/store/destination.h"

namespace carl {

/// The right to write one folder, and a model's checkpoint. The system takes it back however a process ends.
/// On a file system that has no locks it excludes nobody.
class FolderLock {
 public:
  /// Throws InputError if another run holds it, or if the folder's parent cannot be written. Then clears what
  /// killed runs left there.
  explicit FolderLock(const std::filesystem::path& folder, const FolderKind& kind = model_kind());
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  std::filesystem::path path_;
  std::filesystem::path existing_;  ///< the nearest folder above that was there before
  int file_ = -1;
};

}  // namespace carl
