#include "encoder/encoder_limits.h"

#include "kernels/batch_upload.h"

namespace carl {

EncoderLimits::EncoderLimits(const Content& content, Index most_nodes, Index vocabulary, Index dim)
    : nodes(std::min(most_nodes, content.sequences.size())), bag_entries(most_values(content.bags, nodes)) {
  const Index tokens = most_values(content.sequences, nodes);
  sequences = {.texts = nodes,
               .tokens = tokens,
               .longest = most_values(content.sequences, 1),
               .words = std::min(vocabulary, tokens),
               .word_dim = dim,
               .dim = dim};
  words = std::min(vocabulary, tokens + bag_entries);
  for (const FixedFeatures& features : content.features) feature_widths.push_back(features.cols);
}

/// The arrays are those of EncoderBatch::add_to.
Index EncoderLimits::upload_bytes(GruMode mode) const {
  const auto sparse_bytes = [&](Index rows) {
    return BatchUpload::bytes_for({rows + 1, bag_entries, bag_entries});
  };
  Index bytes = BatchUpload::bytes_for({nodes, words, nodes + 1, sequences.tokens}) + sparse_bytes(nodes);
  if (mode == GruMode::training)
    bytes += BatchUpload::bytes_for({sequences.words + 1, sequences.tokens}) + sparse_bytes(words);
  for (const Index width : feature_widths) bytes += BatchUpload::bytes_for({nodes, nodes * width});
  return bytes;
}

}  // namespace carl
