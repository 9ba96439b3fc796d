#include "core/papers/directory.h"

#include <fmt/format.h>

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

void warn_of_spellings(const NodeSet& nodes, std::string_view kind, Reporter& reporter) {
  RowTable first_spelling;
  Index count = 0;
  std::string example;
  for (Row row = 0; row < std::ssize(nodes.ids); ++row) {
    std::string key = fold(nodes.ids[row]);
    std::erase_if(key, [](char c) { return c == '.' || c == ' '; });
    if (Row& first = first_spelling[key]; first == kNoRow) {
      first = row;
    } else if (count++ == 0) {
      example = fmt::format("'{}' and '{}'", nodes.ids[first], nodes.ids[row]);
    }
  }
  if (count == 0) return;
  reporter.warn(
      fmt::format("{} {} differ from another only in letter case, full stops, spaces or Unicode form, such "
                  "as {}; they are separate nodes until they are spelt alike or joined in data.aliases",
                  count, kind, example));
}

}  // namespace carl
