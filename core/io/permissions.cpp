#include "core/io/permissions.h"

#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <vector>

namespace carl {

void keep_permissions(const std::filesystem::path& earlier, const std::filesystem::path& successor) {
  constexpr const char* kAccessList = "system.posix_acl_access";
  struct stat was{};
  struct stat is{};
  if (stat(earlier.c_str(), &was) != 0 || stat(successor.c_str(), &is) != 0) return;
  // Only root may give a file away, and only a member may give it to a group. Another group gets no rights.
  const bool has_owners = chown(successor.c_str(), was.st_uid, was.st_gid) == 0;
  const bool has_group = has_owners || chown(successor.c_str(), is.st_uid, was.st_gid) == 0;
  std::vector<char> list(XATTR_SIZE_MAX);
  const ssize_t bytes = getxattr(earlier.c_str(), kAccessList, list.data(), list.size());
  if (bytes > 0) {
    setxattr(successor.c_str(), kAccessList, list.data(), bytes, 0);
  } else {
    removexattr(successor.c_str(), kAccessList);
  }
  const mode_t mode = was.st_mode & (has_group || is.st_gid == was.st_gid ? ALLPERMS : ALLPERMS & ~S_IRWXG);
  // A file system that has no modes shows the same for both, and may refuse to set one.
  if (mode != (is.st_mode & ALLPERMS) || bytes > 0)
    std::filesystem::permissions(successor, static_cast<std::filesystem::perms>(mode));
}

void keep_permissions_within(const std::filesystem::path& earlier, const std::filesystem::path& successor,
                             const std::filesystem::path& usual) {
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(successor)) {
    const std::filesystem::path same = earlier / entry.path().filename();
    if (entry.is_directory()) {
      keep_permissions_within(same, entry, usual);
    } else {
      keep_permissions(std::filesystem::exists(same) ? same : usual, entry);
    }
  }
  keep_permissions(earlier, successor);
}

void replace_file(const std::filesystem::path& successor, const std::filesystem::path& target) {
  keep_permissions(target, successor);
  std::filesystem::rename(successor, target);
}

}  // namespace carl
