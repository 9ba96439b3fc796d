// How carl_search shows a result.
#pragma once

#include "core/io/json.h"
#include "core/search/finder.h"
#include "core/search/query.h"

namespace carl {

Json json_of(const NodeView& view);
Json json_of(ModelIndex& index, const Hit& hit);

enum class Detail {
  none,     ///< the score, the node and its name
  history,  ///< also its links and last year
  columns,  ///< also its description and the reason
  lines     ///< the same, with those two on lines of their own
};
/// With tabs between the columns, and no line feed at the end.
std::string text_of(ModelIndex& index, const Hit& hit, Detail detail);

}  // namespace carl
