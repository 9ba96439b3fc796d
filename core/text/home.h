#pragma once

#include <string>

namespace carl {

/// A path as a shell would pass it on: with the user's home folder for a `~` that is its first part.
std::string with_home(const std::string& path);

}  // namespace carl
