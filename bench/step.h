#pragma once

#include "bench/suite.h"
#include "core/train/learner.h"
#include "core/train/walk_plan.h"

namespace carl::bench {

/// A preset's training data and its sampler.
struct Sampled {
  /// With no `walks`, a step has the preset's own number.
  Sampled(Suite& suite, const std::string& preset, std::optional<Index> walks);

  [[nodiscard]] std::string shape() const;

  const TrainingData data;
  const WalkPlan plan;
  const StepSampler sampler;
};

/// Training as carl_train does it, sampler included, in rounds of a few steps, each on a fresh batch.
class StepWork {
 public:
  StepWork(const RunContext& context, const Sampled& sampled, const EncoderWeights& encoder, Index steps);

  /// On the CPU the sampler refills its whole ring at once, so a round is a ring and all rounds cost the
  /// same. On a GPU it is the stretch between two readings of the loss.
  static Index round_steps(const RunContext& context);

  /// Returns the mean loss.
  double round();
  /// Calls `once_sampled`, if there is one, when the batch is ready.
  void step(const Work& once_sampled = {});
  /// The seconds for one step, over a round.
  double sample() {
    return device_seconds(*backend_, [this] { round(); }) / steps_;
  }
  [[nodiscard]] double waited_seconds() const { return batches_.waited_seconds(); }

 private:
  Backend* backend_;
  Index steps_;
  Index step_ = 0;
  Learner learner_;
  BatchFeed batches_;
};

}  // namespace carl::bench
