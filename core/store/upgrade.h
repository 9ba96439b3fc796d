// All that CARL knows of the model formats before the current one.
#pragma once

#include <filesystem>

#include "core/model/model.h"

namespace carl {

/// Format 1 has no checksums, and no escapes in its lists of strings.
inline bool is_unchecked_format(int format) {
  return format == 1;
}
inline bool has_word_indexes(int format) {
  return format >= 3;
}
/// Reads a list of strings of format 1.
std::vector<std::string> read_unescaped_lines(const std::filesystem::path& path);

/// Completes a model of an earlier format, of which all has been loaded but the scorers and, before format 3,
/// the word indexes. It has no records, so those are made from its nodes when it is first changed: see
/// node_records.h.
void upgrade(int format, const std::filesystem::path& state, Model& model);

}  // namespace carl
