// Titles and abstracts that a person can read, for a synthetic bibliography.
#pragma once

#include "core/read/formats/paper.h"
#include "kernels/random.h"

namespace carl {

inline constexpr int kProseTopics = 8;

/// Such as "Astronomy".
std::string_view field_of(int topic);

/// Sets the title, which holds the paper's id, and the abstract. Papers of one `school` favour one subject of
/// the topic.
void write_prose(int topic, int school, Random& random, Paper& paper);

}  // namespace carl
