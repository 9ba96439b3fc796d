// What the encoder reads for each node.
#pragma once

#include <vector>

#include "encoder/vocabulary.h"
#include "kernels/host_matrix.h"
#include "sampler/schema.h"

namespace carl {

struct WeightedWord {
  std::int32_t word = 0;
  float weight = 0;
};
using Bags = Ragged<WeightedWord>;

/// The distinct words among each text's first `max_tokens`, weighted by (1 + log count) * idf and scaled to
/// unit length.
Bags make_bags(const TokenLists& texts, const Vocabulary& vocabulary, Index max_tokens, int threads = 1);

/// Each text's first `max_tokens`.
TokenLists cut(const TokenLists& texts, Index max_tokens);

/// Ready-made vectors for some nodes.
struct Features {
  HostMatrix values;
  std::vector<std::int32_t> row_of_node;  ///< -1 where the node has none
};

/// Every part is indexed by node. A node whose parts are all empty has no content.
struct Content {
  TokenLists sequences;  ///< for the GRU
  Bags bags;
  std::vector<Features> features;  ///< one for each of the encoder's feature projections

  [[nodiscard]] bool has(NodeId node) const {
    return !sequences[node].empty() || !bags[node].empty() ||
           std::ranges::any_of(features, [node](const Features& set) { return set.row_of_node[node] >= 0; });
  }
};

}  // namespace carl
