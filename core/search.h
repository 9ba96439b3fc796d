#pragma once

#include <optional>

#include "core/model.h"

namespace carl {

struct Match {
  Row row = 0;
  float cosine = 0;
};

/// The nodes of a type that are nearest to `query` by cosine, best first: k of them, or all that there are.
std::vector<Match> nearest(Backend& backend, const Model& model, std::span<const float> query, TypeId type,
                           Index k, std::optional<NodeId> left_out = {});

/// The node written as TYPE:ID, split at the first colon. Throws InputError if there is none.
NodeId find_node(const Model& model, const std::string& name);

}  // namespace carl
