// Which node of a new build each of a model's nodes has become.
#pragma once

#include "core/model/network.h"

namespace carl {

/// Of one type. Its values are rows of the build, or kNoRow.
struct Succession {
  std::vector<Row> heirs;       ///< by old row, the node that takes that row; none takes two
  std::vector<Row> successors;  ///< by old row, its heir or else the node that it was joined with
  std::vector<Row> revivals;    ///< by alias row, the node that has its id again
  std::vector<std::pair<Row, Row>> partings;  ///< an old row, and another node that has some of its records
};

/// `was` and `is` give the node of each place in the records, before the build and after it. A row goes to
/// the node that has its id, and otherwise to the one that has most of its places.
Succession succession(const NodeSet& old, const NodeSet& built, std::span<const Row> was,
                      std::span<const Row> is);

}  // namespace carl
