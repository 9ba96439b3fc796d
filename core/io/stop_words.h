#pragma once

#include <string_view>

namespace carl {

/// Whether a word in lower case says nothing of a subject by itself: an English function word, a number or a
/// single Latin letter.
bool is_stop_word(std::string_view word);

}  // namespace carl
