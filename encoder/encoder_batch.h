#pragma once

#include <vector>

#include "encoder/content.h"
#include "kernels/batch_upload.h"

namespace carl {

/// The content of some nodes, laid out for the encoder's kernels. Each is encoded once, and each distinct
/// word is fetched and projected once.
class EncoderBatch {
 public:
  struct FeatureRows {
    Staged<std::int32_t> rows;  ///< of the encoder's output
    Staged<float> values;
  };

  /// Takes those of `nodes` that have content. Each word of a sequence or a bag is left out with the chance
  /// `word_dropout`.
  void fill(const Content& content, std::span<const NodeId> nodes, float word_dropout, RandomKey key);
  void add_to(BatchUpload& upload);
  [[nodiscard]] Index size() const { return std::ssize(places.host); }

  /// For each row of the encoder's output, its place in `nodes`. Longer sequences come first.
  Staged<std::int32_t> places;
  Staged<std::int32_t> words;  ///< rows of the vocabulary; those of the sequences come first
  Index sequence_words = 0;
  Staged<std::int32_t> offsets;
  Staged<std::int32_t> tokens;  ///< places in `words`
  Index longest = 0;
  StagedSparse bags;  ///< columns are places in `words`
  std::vector<FeatureRows> features;

 private:
  /// The word's place in `words`, which it joins if it is new.
  std::int32_t place_of(std::int32_t word);
  void add_bag(std::span<const WeightedWord> bag, float dropout, Random& random);

  /// By row of the vocabulary, or -1. A vocabulary is small enough for an array, which is quicker than a hash
  /// map.
  std::vector<std::int32_t> place_of_word_;
  TokenLists kept_;  ///< the sequences after dropout
};

}  // namespace carl
