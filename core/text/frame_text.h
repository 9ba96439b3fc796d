// The values of a frame, to and from text.
#pragma once

#include <string_view>

#include "core/text/frame.h"
#include "kernels/view.h"

namespace carl {

/// A list has semicolons between its items, and nothing is an empty text.
std::string cell_text(const Value& value);

/// Nothing for an empty text.
Value text_value(std::string_view text);
Value whole_value(Index number);
/// With the few digits that a float needs: 0.1, and not 0.10000000149011612. Nothing for NaN.
Value real_value(float number);
Value::List header_of(std::initializer_list<std::string_view> names);

/// With its line feed. No text in it can be taken for a formula.
std::string csv_line(const Value::List& row);

}  // namespace carl
