#pragma once

#include <string>
#include <string_view>

namespace carl {

/// Its words in lower case, without accents or punctuation, each after a space: " oconnor d".
std::string plain_words(std::string_view text);

}  // namespace carl
