#pragma once

#include "sampler/schema.h"

namespace carl::test {

using Strings = std::vector<std::string>;

inline constexpr TypeId kAuthor = 0;
inline constexpr TypeId kPaper = 1;
inline constexpr TypeId kVenue = 2;

}  // namespace carl::test
