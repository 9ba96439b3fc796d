#pragma once

#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace carl {

/// Writes the parts to a new file and flushes it to the disk. Throws std::system_error.
void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);
void write_lines(const std::filesystem::path& path, std::span<const std::string> lines);

/// A new hidden folder, in which files are written before they are moved into place. Whatever it holds at
/// the end is removed.
class ScratchFolder {
 public:
  /// Makes `parent` too. Throws InputError if it cannot be written.
  explicit ScratchFolder(const std::filesystem::path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Leaves the folder on the disk.
  void keep() { path_.clear(); }

 private:
  std::filesystem::path path_;
};

}  // namespace carl
