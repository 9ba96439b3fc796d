// How carl_search prints a result as a line of text.
#pragma once

#include "core/api/carl.h"

namespace carl {

enum class Detail {
  none,     ///< the score, the node and its name
  history,  ///< also its links and last year
  reason    ///< also its description and the reason
};
/// With tabs between the columns, and no line feed at the end. An abstract comes last.
std::string text_of(const Engine::Hit& hit, Detail detail);

/// Each has its line feed.
std::string csv_header(bool abstracts);
std::string csv_of(const Engine::Hit& hit, bool abstracts);

}  // namespace carl
