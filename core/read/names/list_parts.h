// A list of authors, cut at everything that may stand between two names.
#pragma once

#include <string_view>
#include <vector>

namespace carl {

/// From the surest to the least sure.
enum class Joint {
  mark,         ///< a semicolon, a bar, an ordinal, or their like in another script
  line,         ///< a line break; the first part has this too
  conjunction,  ///< "and" or "&", or their like in another language
  comma,
};

struct ListPart {
  std::string_view text;  ///< within the list
  Joint joint{};          ///< what stands before it
};

/// Nothing is cut inside brackets. Throws InputError for a list that is past the limit.
std::vector<ListPart> cut_list(std::string_view list);

}  // namespace carl
