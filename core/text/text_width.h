// Fits text into the columns of a terminal. It must have no control characters.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace carl {

/// A Chinese character takes two columns, and an accent none.
int width_of(std::string_view text);

/// With an ellipsis in place of what does not fit.
std::string cut_to_width(std::string_view text, int width);

/// Lines that end at spaces, unless one word is wider. There is at least one.
std::vector<std::string> wrapped(std::string_view text, int width);

}  // namespace carl
