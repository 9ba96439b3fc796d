#pragma once

#include <cstdio>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace carl {

/// A new file, written piece by piece. Every method throws std::system_error.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);

  void write(std::string_view bytes);
  /// The file is whole, and on the disk, only once this has returned.
  void flush();

 private:
  void check(bool ok) const;

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Writes the parts to a new file and flushes it to the disk. Throws std::system_error.
void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);
void write_lines(const std::filesystem::path& path, std::span<const std::string> lines);
/// Flushes the names in a folder to the disk, where the file system can.
void sync_folder(const std::filesystem::path& folder);

/// A new hidden folder, in which files are written before they are moved into place. Whatever it holds at
/// the end is removed. So are those beside it that a killed run has left, unless it has a stem of its own.
class ScratchFolder {
 public:
  static constexpr std::size_t kRandomLetters = 6;  ///< in its name, after the stem
  static constexpr const char* kStem = ".carl-scratch-";

  /// Makes `parent` too. Throws InputError if it cannot be written.
  explicit ScratchFolder(const std::filesystem::path& parent, const std::string& stem = kStem);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Leaves the folder on the disk.
  void keep();
  /// Removes those of the default stem that this process has, before a signal ends it.
  static void remove_all();

 private:
  std::filesystem::path path_;
  int lock_ = -1;  ///< shows that a process still uses it
};

}  // namespace carl
