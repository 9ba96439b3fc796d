// The encoder: a node's content to its vector,
//
//   E = GRU(word vectors of its sequence) + (weighted sum of its bag's word vectors) + (its features) F
//
// where any of the three parts may be absent.
#pragma once

#include <functional>
#include <vector>

#include "encoder/encoder_batch.h"
#include "encoder/encoder_limits.h"
#include "kernels/parameter.h"

namespace carl {

/// An absent part has an empty matrix.
struct EncoderWeights {
  Index dim = 0;
  HostMatrix words;                  ///< vocabulary x dim
  HostMatrix gru;                    ///< one row: GruWeights::packed
  std::vector<HostMatrix> features;  ///< F: width x dim, one for each set of features
};

class Encoder {
 public:
  /// Is told the share of the work that is done.
  using Progress = std::function<void(double)>;

  /// What `encode` takes at once, unless room is reserved for another number.
  static constexpr Index kNodesPerBatch = 4096;

  Encoder(Backend& backend, const EncoderWeights& weights, bool train_words = false);
  /// One that is never trained or downloaded. On the CPU it reads the word vectors where they lie, so the
  /// weights must outlive it.
  static Encoder frozen(Backend& backend, const EncoderWeights& weights);

  /// Afterwards no batch within the limits makes a buffer grow, and `encode` keeps its batches within them.
  void reserve(const EncoderLimits& limits, GruMode mode);
  /// What that allocates.
  static Index reserved_bytes(const Backend& backend, const EncoderLimits& limits, GruMode mode,
                              bool train_words);
  /// The most that encode_all takes beside the weights, for limits of kNodesPerBatch nodes.
  static Index encode_all_bytes(const Backend& backend, const EncoderLimits& limits);

  /// One row for each of batch.places; valid until the next call. The batch must have been sent.
  Input forward(const EncoderBatch& batch, GruMode mode);
  /// Follows a forward pass in training mode, over a batch that is prepared for this. `gradient` must last
  /// until the updates are done, as the bags' share of it is summed by word only then.
  void backward(const EncoderBatch& batch, Input gradient);
  /// One for each trained parameter, after a backward pass.
  std::vector<AdamUpdate> updates(const EncoderBatch& batch, const AdamSettings& for_words,
                                  const AdamSettings& for_the_rest);

  /// One row for each of `nodes`: E, or zero where the node has no content.
  HostMatrix encode(const Content& content, std::span<const NodeId> nodes, const Progress& progress = {});
  /// The same for every node, in memory that it reserves first.
  HostMatrix encode_all(const Content& content, const Progress& progress = {});

  [[nodiscard]] EncoderWeights download() const;
  /// The GRU's weights and the features', where present, and then the word vectors if they are trained.
  std::vector<Parameter*> trained_parameters();

 private:
  [[nodiscard]] Input word_vectors() const {
    return lent_words_.empty() ? Input(words_.values()) : lent_words_;
  }
  std::vector<Parameter*> dense_parameters();
  GruBatch gru_batch(const EncoderBatch& batch, GruMode mode);

  Backend* backend_;
  Index dim_;
  bool train_words_;
  Index nodes_per_batch_ = kNodesPerBatch;
  Parameter words_;
  Input lent_words_;  ///< in their place, in a frozen one
  Parameter gru_;
  std::vector<Parameter> features_;

  Input output_gradient_;
  Buffer<float> scratch_;
  Buffer<float> output_;
  Buffer<std::byte> gru_workspace_;
  BatchUpload upload_;  ///< for `encode`
};

}  // namespace carl
