#include "core/io/json.h"

#include <fmt/format.h>

#include <charconv>

namespace carl {

std::string json_text(const Json& json) {
  std::string text;
  for (const char c : json.dump(-1, ' ', false, Json::error_handler_t::replace))
    text += c == '<' ? "\\u003c" : std::string_view(&c, 1);
  return text;
}

Json json_float(float value) {
  const std::string digits = fmt::to_string(value);
  double nearest = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), nearest);
  return nearest;
}

}  // namespace carl
