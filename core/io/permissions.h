// What replaces a file or a folder may be read by those who could read that, and by no one else.
#pragma once

#include <filesystem>

namespace carl {

/// Gives `successor` the mode, the group and the access list of `earlier`, if that exists. Throws
/// std::system_error.
void keep_permissions(const std::filesystem::path& earlier, const std::filesystem::path& successor);

/// The same for two folders and all that the second holds. A file that is new gets the permissions of the
/// earlier file `usual`, if there is one.
void keep_permissions_within(const std::filesystem::path& earlier, const std::filesystem::path& successor,
                             const std::filesystem::path& usual);

/// Renames a file, with the permissions of the one that it replaces.
void replace_file(const std::filesystem::path& successor, const std::filesystem::path& target);

}  // namespace carl
