// Frames that stand for files, or become them.
#pragma once

#include <filesystem>

#include "core/text/frame_text.h"

namespace carl {

void write_csv(const Frame& table, const std::filesystem::path& path);

/// Throws InputError, with the frame's name and the row's line, for text that is not UTF-8 or is past the
/// limit of a line.
void check_row(const Value& row, const std::filesystem::path& name, Index line);

}  // namespace carl
