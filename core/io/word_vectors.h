// Files of word vectors: word2vec's text and binary formats, GloVe and fastText's .vec, plain or gzip.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string_view>

namespace carl {

/// Calls `visit` with each word, as the file spells it, and its values. The format is told from the contents.
/// Throws InputError, with the line or the entry, for a malformed file.
void read_word_vectors(const std::filesystem::path& path,
                       const std::function<void(std::string_view word, std::span<const float>)>& visit);

}  // namespace carl
