// What the encoder reads for each node.
#pragma once

#include <vector>

#include "encoder/vocabulary.h"
#include "kernels/host_matrix.h"
#include "sampler/array_file.h"
#include "sampler/schema.h"

namespace carl {

/// Ragged lists that no longer change, and so may lie in a mapped file.
template <class T>
struct FixedLists {
  FixedLists(Ragged<T> lists = {}) : offsets(std::move(lists.offsets)), values(std::move(lists.values)) {}
  explicit FixedLists(ArrayReader& file) : offsets(file.take<Index>()), values(file.take<T>()) {}
  void save(ArrayWriter& file) const {
    file.add(offsets);
    file.add(values);
  }

  [[nodiscard]] Index size() const { return std::ssize(offsets) - 1; }
  std::span<const T> operator[](Index i) const {
    return {values.data() + offsets[i], values.data() + offsets[i + 1]};
  }

  Array<Index> offsets;
  Array<T> values;
};

struct WeightedWord {
  std::int32_t word = 0;
  float weight = 0;
};
using Bags = FixedLists<WeightedWord>;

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

/// The same, once they no longer change.
struct FixedFeatures {
  FixedFeatures(Features features = {})
      : cols(features.values.cols),
        values(std::move(features.values.values)),
        row_of_node(std::move(features.row_of_node)) {}

  [[nodiscard]] std::span<const float> row(Index i) const {
    return std::span(values).subspan(i * cols, cols);
  }

  Index cols;
  Array<float> values;
  Array<std::int32_t> row_of_node;
};

/// Every part is indexed by node. A node whose parts are all empty has no content.
struct Content {
  FixedLists<std::int32_t> sequences;  ///< for the GRU
  Bags bags;
  std::vector<FixedFeatures> features;  ///< one for each of the encoder's feature projections

  static Content mapped(ArrayReader& file);
  void save(ArrayWriter& file) const;

  [[nodiscard]] bool has(NodeId node) const {
    return !sequences[node].empty() || !bags[node].empty() ||
           std::ranges::any_of(features,
                               [node](const FixedFeatures& set) { return set.row_of_node[node] >= 0; });
  }
};

}  // namespace carl
