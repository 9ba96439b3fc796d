// Results as dicts. Each function needs the GIL.
#pragma once

#include "tools/python/values.h"

namespace carl::python {

/// What is known of a node apart from any query.
nb::dict row_of_node(const Engine::Hit& hit);

enum class Reasons {
  none,
  as_text,
  in_parts  ///< as lists too
};
nb::list rows_of_hits(const std::vector<Engine::Hit>& hits, Reasons reasons);

}  // namespace carl::python
