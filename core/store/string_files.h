// Lists of strings in a model folder: one a line, with `\n` for a line feed and `\\` for a backslash.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace carl {

void write_escaped(const std::filesystem::path& path, const std::vector<std::string>& strings);
std::vector<std::string> read_escaped(const std::filesystem::path& path);
/// The lines byte for byte, for strings that can hold no line feed.
std::vector<std::string> read_exact_lines(const std::filesystem::path& path);

}  // namespace carl
