#include "core/text/json.h"

#include <fmt/format.h>

#include <charconv>

#include "core/text/strings.h"

namespace carl {

std::string json_text(const Json& json) {
  return replaced(json.dump(-1, ' ', false, Json::error_handler_t::replace), "<", "\\u003c");
}

Json json_float(float value) {
  const std::string digits = fmt::to_string(value);
  double nearest = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), nearest);
  return nearest;
}

}  // namespace carl
