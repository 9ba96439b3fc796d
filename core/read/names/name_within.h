// Whether one name is a part of another, as when a surname is left out or added.
#pragma once

#include "core/read/names/spelling.h"

namespace carl {

/// Either they share two words in full, in any order, and their other words are additions that do not take
/// each other's places; or the other has this one's first name, and goes on after its surname. Both have at
/// least two words.
bool is_within(const Spelling& name, const Spelling& other);

/// Where one name is within another and their letters differ, they share one of these, or one's block is
/// among the other's.
std::vector<std::string> keys_of_parts(const Spelling& name);

}  // namespace carl
