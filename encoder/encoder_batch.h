#pragma once

#include <vector>

#include "encoder/content.h"
#include "encoder/dropout.h"
#include "kernels/batch_upload.h"

namespace carl {

/// The content of some nodes, laid out for the encoder's kernels. Each is encoded once, and each distinct
/// word is projected and updated once.
class EncoderBatch {
 public:
  struct FeatureRows {
    Staged<std::int32_t> rows;  ///< of the encoder's output
    Staged<float> values;
  };

  /// Takes those of `nodes` that have content. Each word of a sequence or a bag is left out with the chance
  /// `word_dropout`.
  void fill(const Content& content, std::span<const NodeId> nodes, float word_dropout, RandomKey key);
  /// For a backward pass, over a batch that has just been filled: adds the bags' words, and bags_by_word.
  void transpose_bags();
  /// What that pass needs on a GPU too.
  void list_uses();
  /// After transpose_bags(), for an encoder that holds only the batch's words: word i is to be its row
  /// rows[i].
  void renumber_words(std::span<const std::int32_t> rows);
  void add_to(BatchUpload& upload);
  [[nodiscard]] Index size() const { return std::ssize(places.host); }
  /// The GRU's task, without its weights and its workspace. The batch must have been sent.
  [[nodiscard]] GruBatch sequences(Input word_table, GruMode mode) const;

  /// For each row of the encoder's output, its place in `nodes`. Longer sequences come first.
  Staged<std::int32_t> places;
  /// Rows of the vocabulary: those of the sequences, and after transpose_bags() the others of the bags, in
  /// rising order.
  Staged<std::int32_t> words;
  Index sequence_words = 0;
  Staged<std::int32_t> offsets;
  Staged<std::int32_t> tokens;  ///< places in `words`
  Index longest = 0;
  StagedSparse bags;  ///< columns are rows of the vocabulary
  std::vector<FeatureRows> features;

  Staged<std::int32_t> use_offsets;  ///< see GruBatch
  Staged<std::int32_t> uses;
  StagedSparse bags_by_word;  ///< the transpose of `bags`, with a row for each of `words`

 private:
  void add_sequences(const Content& content, std::span<const NodeId> nodes, Dropout& dropout);
  void add_bags(const Content& content, std::span<const NodeId> nodes, Dropout& dropout);
  void add_features(const Content& content, std::span<const NodeId> nodes);

  TokenLists kept_;  ///< the sequences after dropout
};

}  // namespace carl
