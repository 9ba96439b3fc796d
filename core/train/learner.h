// The parameters on the device, and one step of training them. It serves every back end and every objective
// that uses Adam. A step makes no transfer but the batch's upload, and never waits for the device. What is
// virtual here is what SplitLearner does across several ranks.
#pragma once

#include "core/run/checkpoints.h"
#include "core/train/step_batch.h"

namespace carl {

class Learner {
 public:
  Learner(Backend& backend, const Config& config, const EncoderWeights& encoder, Buffer<float> table);
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;
  virtual ~Learner() = default;

  /// How many steps one call of `step` takes, each on a batch of its own.
  [[nodiscard]] virtual int ranks() const { return 1; }
  /// Comes before the steps from `first` to `end`, and reserves the memory for any of this sampler's batches.
  virtual void prepare(const StepSampler& sampler, Index first, Index end);
  /// What a learner then holds beside its parameters.
  static Index reserved_bytes(const Backend& backend, const Config& config, const StepLimits& limits);
  /// Adam on the batch's rows and the encoder. `number` counts from 0; `rate_multiplier` scales every rate.
  virtual void step(StepBatch& batch, Index number, double rate_multiplier);
  /// All of a step but its updates, which it returns: one for each of parameters(). It sends the batch, and
  /// adds its mean loss to the running sum.
  std::vector<AdamUpdate> find_updates(StepBatch& batch, Index number, double rate_multiplier);
  /// The sum of the losses since the last call. Waits for the device.
  virtual double take_loss();
  /// The trained parameters, Adam's moments and the running sum.
  virtual void archive(Archive& archive);

  /// Valid until the next step.
  virtual Encoder& encoder() { return encoder_; }
  virtual void upload_table(const HostMatrix& table);
  virtual HostMatrix download_table() { return table_.download(); }

  /// Frees what only further steps would need, which makes room for the downloads.
  void end_training() { table_.end_training(); }

 protected:
  /// The table, and then the encoder's trained ones.
  std::vector<Parameter*> parameters();
  [[nodiscard]] Backend& backend() const { return *backend_; }
  Buffer<double>& loss() { return loss_; }

 private:
  /// Returns the gradient of the vectors.
  Input contrast(const StepBatch& batch, Input vectors);

  Backend* backend_;
  Config config_;
  Encoder encoder_;
  Parameter table_;  ///< the id embeddings

  Buffer<float> vectors_;  ///< the batch's rows, as the loss sees them
  Buffer<float> gradient_;
  Buffer<float> encoded_gradient_;
  Buffer<double> loss_;
  std::optional<ReservedScratch> scratch_;
};

}  // namespace carl
