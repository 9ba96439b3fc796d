#pragma once

#include <unordered_map>

#include "eval/split.h"

namespace carl::eval {

using TextById = std::unordered_map<std::string, std::string>;

/// By type, the texts of the split's nodes as their files hold them; of a paper, its abstract. A network
/// keeps only tokens, so this reads the records again.
std::vector<TextById> read_raw_texts(const Split& split);

}  // namespace carl::eval
