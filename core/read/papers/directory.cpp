#include "core/read/papers/directory.h"

namespace carl {

Row Directory::row_of(const Named& node) {
  const Row row = rows_.try_emplace(node.id, static_cast<Row>(nodes_.size())).first->second;
  if (row == std::ssize(nodes_)) {
    check_node_count(row + 1);
    nodes_.push_back(node);
  } else if (!node.name.empty() && (nodes_[row].name.empty() || (nodes_[row].aliased && !node.aliased))) {
    nodes_[row] = node;
  }
  return row;
}

NodeSet Directory::take(std::span<const Row> rows) && {
  NodeSet set;
  for (const Row row : rows) set.add(std::move(nodes_[row].id), std::move(nodes_[row].name), kNoTime);
  return set;
}

}  // namespace carl
