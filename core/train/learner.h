// The parameters on the device, and one step of training them. It serves every back end and every objective
// that uses Adam. A step makes no transfer but the batch's upload, and never waits for the device.
#pragma once

#include "core/run/checkpoints.h"
#include "core/train/step_batch.h"

namespace carl {

class Learner {
 public:
  Learner(Backend& backend, const Config& config, const EncoderWeights& encoder, Buffer<float> table);

  /// Adam on the batch's rows and the encoder. `number` counts from 0; `pace` scales every rate.
  void step(StepBatch& batch, Index number, double pace);
  /// All of a step but its updates, which it returns: the table's first. It sends the batch, and adds its
  /// mean loss to the running sum.
  std::vector<AdamUpdate> find_updates(StepBatch& batch, Index number, double pace);
  /// The sum of the losses since the last call. Waits for the device.
  double take_loss();
  /// The trained parameters, Adam's moments and the running sum.
  void archive(Archive& archive);

  Encoder& encoder() { return encoder_; }
  /// The free vectors.
  [[nodiscard]] const Parameter& table() const { return table_; }

 private:
  /// Returns the gradient of the vectors.
  Input contrast(const StepBatch& batch, Input vectors);

  Backend* backend_;
  Config config_;
  Encoder encoder_;
  Parameter table_;

  Buffer<float> vectors_;  ///< the batch's rows, as the loss sees them
  Buffer<float> gradient_;
  Buffer<float> encoded_gradient_;
  Buffer<double> loss_;
};

}  // namespace carl
