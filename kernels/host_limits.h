// How much memory and how many cores the process may take from the host.
#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "kernels/view.h"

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

struct ControlGroup {
  std::filesystem::path folder;
  bool second_version = false;
};

/// The control groups, such as a container's, that may limit the process's "memory" or "cpu": its own, and
/// all above that. Here and below, tests give another `root`.
inline std::vector<ControlGroup> control_groups(const std::string& resource,
                                                const std::filesystem::path& root) {
  std::vector<ControlGroup> groups;
  std::ifstream list(root / "proc/self/cgroup");
  for (std::string line; std::getline(list, line);) {  // such as 4:cpu,cpuacct:/a/b
    const std::size_t begin = line.find(':') + 1;
    const std::size_t end = line.find(':', begin);
    const std::string resources = ',' + line.substr(begin, end - begin) + ',';
    const bool second_version = begin == end;
    if (!second_version && resources.find(',' + resource + ',') == std::string::npos) continue;
    const std::filesystem::path top = root / "sys/fs/cgroup" / (second_version ? "" : resource);
    auto group = std::filesystem::path(line.substr(end + 1)).relative_path();
    for (; !group.empty(); group = group.parent_path()) groups.push_back({top / group, second_version});
    groups.push_back({top, second_version});
  }
  return groups;
}

/// The cores' worth of time that the control groups allow, rounded up. Nothing if they set no limit.
inline std::optional<Index> cpu_quota(const std::filesystem::path& root = "/") {
  std::optional<Index> cores;
  for (const auto& [folder, second_version] : control_groups("cpu", root)) {
    Index quota = 0;  // "max" leaves it so, and the first version writes -1 for that
    Index period = 0;
    if (second_version) {
      std::ifstream(folder / "cpu.max") >> quota >> period;
    } else {
      std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
      std::ifstream(folder / "cpu.cfs_period_us") >> period;
    }
    if (quota <= 0 || period <= 0) continue;
    const Index allowed = divide_up(quota, period);
    cores = std::min(cores.value_or(allowed), allowed);
  }
  return cores;
}

/// What the system could give without swapping, within the limits of the process and of its control groups.
inline std::size_t host_free_bytes(const std::filesystem::path& root = "/") {
  const std::size_t physical = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  std::size_t bytes = 1024 * number_in(root / "proc/meminfo", "MemAvailable:").value_or(physical / 1024);
  const auto keep_within = [&](std::size_t limit, std::size_t used) {
    bytes = std::min(bytes, limit - std::min(limit, used));
  };
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0)
    keep_within(limit.rlim_cur, 1024 * number_in(root / "proc/self/status", "VmSize:").value_or(0));

  for (const auto& [folder, second_version] : control_groups("memory", root)) {
    // Cached files count against the limit too, but make way when memory is asked for.
    if (const auto limit = number_in(folder / (second_version ? "memory.max" : "memory.limit_in_bytes")))
      keep_within(*limit,
                  number_in(folder / "memory.stat", second_version ? "anon" : "total_rss").value_or(0));
  }
  return bytes;
}

}  // namespace carl
