// Recognises a column by the words of its name, such as "Published Year", "Title Primary" or "dc:title".
#pragma once

#include <optional>
#include <string_view>
#include <tuple>

#include "core/read/formats/dialects.h"

namespace carl {

/// Of two names for a field, the one with the lesser fit is the better.
using ColumnFit = std::tuple<int, int, int>;

/// A name fits if it has one of the field's head words, and otherwise only words that may go with that. Their
/// order does not matter. `name` is as loose_name gives it, so it has no spaces.
std::optional<ColumnFit> column_fit(Field field, std::string_view name);

}  // namespace carl
