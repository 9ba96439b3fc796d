// The proxy model: the run's own recipe, trained on the training part of the validation split.
#pragma once

#include "core/model/split.h"
#include "core/train/list_measure.h"
#include "core/train/optimise.h"

namespace carl {

class Proxy {
 public:
  /// Null if the split leaves too little to train on. The steps run on the context's back end, and all else
  /// on the CPU.
  static std::unique_ptr<Proxy> of(const RunContext& context, const TrainingData& whole);
  Proxy(const RunContext& context, TrainingData data, ValidationSplit split);

  /// The proxy's steps for each of the whole run's.
  [[nodiscard]] double share_of_steps(const TrainingData& whole) const {
    return static_cast<double>(data_.automatic_steps) / whole.automatic_steps;
  }
  [[nodiscard]] Index automatic_steps() const { return data_.automatic_steps; }
  [[nodiscard]] const Network& validation() const { return validation_; }
  [[nodiscard]] std::optional<float> start() const { return start_; }

  /// Replaces some of its settings.
  void set(const std::string& key, const std::string& value);
  /// Trains it from the start. See run_fresh_schedule for `give_up`, which may call `scores`.
  void train(Index steps, const std::function<bool(Index)>& give_up = {});
  /// Whether the validation split has enough queries for `scores`.
  bool can_be_scored();
  /// Finishes the parameters as they are by now, under the present settings, and measures the vectors.
  ListScores scores();
  /// The finished model, with its hubs and outside works. It is the last call.
  Model whole() &&;

 private:
  /// Brings encoded_ and the model's encoder up to date.
  void encode();

  Reporter quiet_;
  std::unique_ptr<Backend> cpu_;
  RunContext stepping_, on_cpu_;
  TrainingData data_;
  Network validation_;
  std::optional<float> start_;

  EncoderWeights initial_encoder_;
  HostMatrix initial_table_;
  std::optional<WalkPlan> plan_;  ///< no setting that is tried changes the walks
  Learner* learner_ = nullptr;    ///< while it trains
  Optimised trained_;
  HostMatrix encoded_;
  std::optional<double> encoded_blend_;  ///< the finish.text_blend of encoded_, while that is up to date
  std::optional<ListMeasure> measure_;
};

}  // namespace carl
