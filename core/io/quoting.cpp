#include "core/io/quoting.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace carl {

std::string json_string(std::string_view text) {
  std::string quoted;
  for (const char c : nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace))
    quoted += c == '<' ? "\\u003c" : std::string_view(&c, 1);
  return quoted;
}

std::string html_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    escaped += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

}  // namespace carl
