// What a model has gained since it was last trained.
#pragma once

#include "core/model/model.h"

namespace carl {

/// Outside works do not count, as training does not see them.
struct News {
  explicit News(const Model& model);

  Index nodes = 0;
  Index edges = 0;
  double share = 0;  ///< of all the edges
  /// For each node, how far it has changed: 1 if it is new or revised, and otherwise the share of its edges
  /// that are.
  std::vector<float> changes;
};

}  // namespace carl
