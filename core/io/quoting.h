// Users' text, made safe to place in what we write.
#pragma once

#include <string>
#include <string_view>

namespace carl {

/// A JSON string, quotes included. It holds no `<`, so it may stand inside an HTML script element.
std::string json_string(std::string_view text);

/// For the content of an HTML or SVG element, or a quoted attribute.
std::string html_text(std::string_view text);

}  // namespace carl
