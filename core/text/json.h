// JSON output.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace carl {

/// An object keeps its members in the order in which they were added.
using Json = nlohmann::ordered_json;

/// On one line. Bytes that are not UTF-8 become U+FFFD, and `<` is escaped, so that the text may stand inside
/// an HTML script element.
std::string json_text(const Json& json);

/// Prints with the few digits that a float needs: 0.1, and not 0.10000000149011612.
Json json_float(float value);

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// An array of what `convert` makes of each item.
template <class Items, class Convert>
Json json_array(const Items& items, const Convert& convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

}  // namespace carl
