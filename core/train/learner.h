// The parameters on the device, and one step of training them. It serves every back end and every objective
// that uses Adam. A step makes no transfer but the batch's upload, and never waits for the device.
#pragma once

#include "core/run/checkpoints.h"
#include "core/train/step_batch.h"

namespace carl {

class Learner {
 public:
  Learner(Backend& backend, const Config& config, const EncoderWeights& encoder, Buffer<float> table);

  /// Sends the batch, adds its mean loss to the running sum, and leaves a gradient in every parameter.
  void compute_gradients(StepBatch& batch);
  /// Adam on the batch's rows and the encoder. `step` counts from 0; `pace` scales every rate.
  void update(const StepBatch& batch, Index step, double pace);
  /// The sum of the losses since the last call. Waits for the device.
  double take_loss();
  /// The trained parameters, Adam's moments and the running sum.
  void archive(Archive& archive);

  Encoder& encoder() { return encoder_; }
  /// The free vectors, whose gradient has a row for each of the batch's free_nodes.
  [[nodiscard]] const Parameter& table() const { return table_; }

 private:
  void contrast(const StepBatch& batch);

  Backend* backend_;
  Config config_;
  Encoder encoder_;
  Parameter table_;

  Buffer<float> vectors_;  ///< the batch's rows, as the loss sees them
  Buffer<float> gradient_;
  Buffer<float> unit_;
  Buffer<float> scratch_;
  Buffer<double> loss_;
};

}  // namespace carl
