// Who is linked with whom. Pairs such as co-authors are never listed all at once, as their number grows with
// the square of a paper's authors.
#pragma once

#include <functional>

#include "sampler/schema.h"

namespace carl::eval {

/// A set of the rows below a limit. It ignores the others, which are those of new nodes.
class RowSet {
 public:
  explicit RowSet(Index limit) : holds_(limit) {}

  void add(Row row) {
    if (row >= std::ssize(holds_) || holds_[row] != 0) return;
    holds_[row] = 1;
    rows_.push_back(row);
  }
  void clear() {
    for (const Row row : rows_) holds_[row] = 0;
    rows_.clear();
  }
  [[nodiscard]] bool has(Row row) const { return holds_[row] != 0; }
  /// In the order in which they were added.
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

 private:
  std::vector<char> holds_;
  std::vector<Row> rows_;
};

/// Adds to a set the nodes that a node is linked with.
using Links = std::function<void(Row, RowSet&)>;

/// From the first end of each edge to the second.
Links along(const std::vector<Edge>& edges);
/// Along one edge of `first`, then one of `second`.
Links along(const std::vector<Edge>& first, const std::vector<Edge>& second);
Links either(Links a, Links b);
Links itself();
Links nothing();

std::vector<Edge> reversed(std::vector<Edge> edges);

}  // namespace carl::eval
