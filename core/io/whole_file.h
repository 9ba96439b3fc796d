// The bytes of a file as they are, read straight into place.
#pragma once

#include <algorithm>
#include <filesystem>
#include <istream>
#include <string>
#include <vector>

namespace carl {

/// Throws InputError if it is not a file that can be read.
std::string read_whole_file(const std::filesystem::path& path);

}  // namespace carl
