#pragma once

#include <filesystem>

namespace carl {

/// The right to write one model folder and its checkpoint. The system takes it back however a process ends.
/// On a file system that has no locks it excludes nobody.
class ModelLock {
 public:
  /// Throws InputError if another run holds it, or if the folder's parent cannot be written. Then clears what
  /// killed runs left there.
  explicit ModelLock(const std::filesystem::path& folder);
  ModelLock(const ModelLock&) = delete;
  ModelLock& operator=(const ModelLock&) = delete;
  ~ModelLock();

 private:
  std::filesystem::path path_;
  std::filesystem::path existing_;  ///< the nearest folder above that was there before
  int file_ = -1;
};

}  // namespace carl
