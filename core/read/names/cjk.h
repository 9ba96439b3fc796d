// Names in Chinese, Japanese and Korean, which put the surname first and need no space after it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace carl {

/// Whether it has only those scripts' characters, and spaces.
bool is_cjk(std::string_view name);

/// Whether a text can only be a surname, as one Chinese character or Korean syllable is.
bool is_cjk_surname(std::string_view text);

/// For the two sides of a comma: 林晓岚, 周启明 are two people, while 山田, 太郎 is one.
bool are_two_cjk_names(std::string_view first, std::string_view second);

/// The names in a list that has only spaces between them, or else the text itself.
std::vector<std::string> spaced_cjk_names(const std::string& text);

}  // namespace carl
