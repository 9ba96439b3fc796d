#include "core/read/papers/directory.h"

namespace carl {

Row Directory::row_of(const Named& node) {
  const Row row = rows_.number(node.id);
  if (row == std::ssize(nodes_)) {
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
