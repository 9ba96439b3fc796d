// Finds the words of a text. Most need no ICU, whose rules are several times as slow as the rest of reading.
#pragma once

#include <string>
#include <string_view>

#include "sampler/ragged.h"

namespace carl {

/// A word as the tokeniser would spell it.
std::string fold(std::string_view text);

/// Adds the text's words, in UTF-8 and folded.
void find_words(std::string_view text, Ragged<char>& words);
/// The same by ICU alone, which is what defines them.
void find_words_by_icu(std::string_view text, Ragged<char>& words);

}  // namespace carl
