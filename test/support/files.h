// Whole folders, and a disk that fills.
#pragma once

#include <sys/resource.h>

#include <csignal>
#include <map>
#include <set>

#include "test/support/catch.h"
#include "test/support/support.h"

namespace carl::test {

using Names = std::set<std::string>;

/// What is directly in a folder, hidden or not.
inline Names names_in(const std::filesystem::path& folder) {
  Names names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) names.insert(entry.path().filename());
  return names;
}

/// The bytes of every file at any depth, by its path within the folder.
inline std::map<std::string, std::string> files_in(const std::filesystem::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[entry.path().lexically_relative(folder)] = read_file(entry);
  }
  return files;
}

/// Fails the running test, with their names, if any files differ between two folders.
inline void check_same_files(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::vector<std::pair<std::string, std::string>> unmatched;
  std::ranges::set_symmetric_difference(files_in(a), files_in(b), std::back_inserter(unmatched));
  Names names;
  for (const auto& [name, bytes] : unmatched) names.insert(name);
  CAPTURE(names);
  CHECK(names.empty());
}

/// While this lives, a write fails once it would take a file past `bytes`, here and in new processes.
class FullDisk {
 public:
  explicit FullDisk(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit lowered{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &lowered);
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

}  // namespace carl::test
