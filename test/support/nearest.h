// The reference for searches: every cosine, in double precision.
#pragma once

#include "test/support/support.h"

namespace carl::test {

/// The rows of a type by falling cosine to `query`.
inline std::vector<Row> by_cosine(const Model& model, std::span<const float> query, TypeId type,
                                  std::optional<NodeId> left_out = {}) {
  std::vector<std::pair<double, Row>> scored;
  for (NodeId node = model.types.first(type); node < model.types.end(type); ++node) {
    if (node != left_out)
      scored.emplace_back(-cosine(query, model.vectors.row(node)), model.types.row_of(node));
  }
  std::ranges::sort(scored);
  std::vector<Row> rows(scored.size());
  std::ranges::transform(scored, rows.begin(), &std::pair<double, Row>::second);
  return rows;
}

}  // namespace carl::test
