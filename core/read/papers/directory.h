#pragma once

#include "core/model/network.h"
#include "core/read/papers/paper.h"
#include "sampler/hash_map.h"

namespace carl {

/// Nodes that exist by being named in records.
class Directory {
 public:
  /// A node keeps the first name that it is given.
  Row row_of(const Named& node);
  /// The nodes of these rows, in this order.
  NodeSet take(std::span<const Row> rows) &&;

 private:
  TextMap<Row> rows_;
  std::vector<Named> nodes_;
};

}  // namespace carl
