#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace carl::server {

/// Notices that a folder's files have changed, by any means: a rename, a link that leads elsewhere, or a
/// copy.
class FolderWatch {
 public:
  /// What the folder holds now counts as seen.
  explicit FolderWatch(std::filesystem::path folder);

  /// Call it now and then. It is true once for each change, when that has stayed the same for two calls.
  bool has_changed();

 private:
  /// For each file: its number on the disk, its size, and the time of its last change.
  using Listing = std::vector<std::array<std::int64_t, 4>>;
  [[nodiscard]] Listing listing() const;

  std::filesystem::path folder_;
  Listing seen_, latest_;
};

}  // namespace carl::server
