#pragma once

#include "core/io/id_table.h"
#include "core/model/network.h"
#include "core/read/papers/paper.h"
#include "core/run/reporter.h"

namespace carl {

/// Nodes that exist by being named in records.
class Directory {
 public:
  /// A node keeps the first name that it is given.
  Row row_of(const Named& node);
  [[nodiscard]] Index size() const { return rows_.size(); }
  /// The nodes of these rows, in this order.
  NodeSet take(std::span<const Row> rows) &&;

 private:
  IdTable rows_;
  std::vector<Named> nodes_;
};

}  // namespace carl
