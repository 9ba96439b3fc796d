#pragma once

#include "bench/suite.h"

namespace carl::bench {

enum class Lengths {
  equal,  ///< the corpus in pieces of text.max_tokens
  real    ///< its texts, cut at text.max_tokens
};

/// One batch of a corpus through the GRU, with random weights and frozen word vectors.
class GruWork {
 public:
  GruWork(Backend& backend, const TrainingData& data, Index texts, Lengths lengths);

  void forward() { backend_->gru_forward(batch_, out_.matrix()); }
  /// Uses up one forward pass.
  void backward() { backward(out_gradient_.matrix()); }
  void both() {
    forward();
    backward();
  }

  /// Runs the whole batch with a gradient for a few texts only, which the reference can then follow.
  void check(double tolerance);
  void write(const PeerFiles& files) const;
  [[nodiscard]] GruShape shape() const { return batch_.shape(); }

 private:
  void backward(Input out_gradient);

  Backend* backend_;
  EncoderBatch texts_;
  BatchUpload upload_;
  Buffer<float> weights_;
  Buffer<float> gradients_;
  Buffer<float> words_;
  Buffer<float> out_;
  Buffer<float> out_gradient_;
  Buffer<std::byte> workspace_;
  GruBatch batch_;
};

}  // namespace carl::bench
