// Lists of strings in a model folder: one a line, with `\n` for a line feed and `\\` for a backslash.
#pragma once

#include <filesystem>
#include <string>
#include <vector>
#include "core/model/network.h"

namespace carl {

/// Without escapes, the lines are the strings byte for byte, and no string may hold a line feed.
enum class Escapes { used, none };

void write_escaped(const std::filesystem::path& path, const std::vector<std::string>& strings);
std::vector<std::string> read_escaped(const std::filesystem::path& path);
/// A column is such a list, or exact lines, with a second file that tells where each of its pages starts, as
/// int64.
void write_column(const std::filesystem::path& path, const std::filesystem::path& pages,
                  const std::vector<std::string>& strings, Escapes escapes);
/// Without `pages` it is read at once. Throws InputError if it has not `count` strings.
NodeSet::Column map_column(const std::shared_ptr<const MappedFile>& file, const Checked<Index>& pages,
                           Index count, Escapes escapes);

}  // namespace carl
