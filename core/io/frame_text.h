// The values of a frame, where a reader wants text.
#pragma once

#include <filesystem>

#include "core/io/frame.h"
#include "kernels/view.h"

namespace carl {

/// A list has semicolons between its items, and nothing is an empty text.
std::string cell_text(const Value& value);

/// Throws InputError, with the frame's name and the row's line, for text that is not UTF-8 or is past the
/// limit of a line.
void check_row(const Value& row, const std::filesystem::path& name, Index line);

}  // namespace carl
