// How much memory the process may still take from the host.
#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace carl {

/// The number after `name` at the start of a line or, with no name, the file's first. Nothing if there is
/// none.
inline std::optional<std::size_t> number_in(const std::filesystem::path& path, const std::string& name = "") {
  std::ifstream file(path);
  for (std::string word; !name.empty() && file >> word && word != name;)
    file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  std::size_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

/// What the system could give without swapping, within the limits of the process and of its control groups,
/// such as a container's. Tests give another `root`.
inline std::size_t host_free_bytes(const std::filesystem::path& root = "/") {
  const std::size_t physical = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  std::size_t bytes = 1024 * number_in(root / "proc/meminfo", "MemAvailable:").value_or(physical / 1024);
  const auto keep_within = [&](std::size_t limit, std::size_t used) {
    bytes = std::min(bytes, limit - std::min(limit, used));
  };
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0)
    keep_within(limit.rlim_cur, 1024 * number_in(root / "proc/self/status", "VmSize:").value_or(0));

  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool second_version = line.starts_with("0::");
    if (!second_version && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path top = root / (second_version ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
    for (auto group =
             std::filesystem::path(line.substr(line.find(':', line.find(':') + 1) + 1)).relative_path();
         ; group = group.parent_path()) {
      // Cached files count against the limit too, but make way when memory is asked for.
      if (const auto limit =
              number_in(top / group / (second_version ? "memory.max" : "memory.limit_in_bytes")))
        keep_within(
            *limit,
            number_in(top / group / "memory.stat", second_version ? "anon" : "total_rss").value_or(0));
      if (group.empty()) break;
    }
  }
  return bytes;
}

}  // namespace carl
