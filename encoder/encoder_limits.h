#pragma once

#include <vector>

#include "encoder/content.h"

namespace carl {

/// The most that an EncoderBatch can hold, whichever distinct nodes it is filled with. Memory that is sized
/// by these never has to grow.
struct EncoderLimits {
  EncoderLimits(const Content& content, Index most_nodes, Index vocabulary, Index dim);

  /// Of one batch. In training, it also has what a GPU's backward pass needs.
  [[nodiscard]] Index upload_bytes(GruMode mode) const;

  Index nodes;
  GruShape sequences;  ///< with no tokens where there is no GRU
  Index bag_entries;
  Index words;  ///< the distinct ones of the sequences and the bags
  std::vector<Index> feature_widths;
};

}  // namespace carl
