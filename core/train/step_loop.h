#pragma once

#include <chrono>
#include <functional>

#include "core/train/learner.h"

namespace carl {

/// Feeds a learner from the sampler threads, watches the loss and reports progress. A run may take several
/// phases, each over its own walks. The loop and its learner are a part of every checkpoint, and are
/// restored from one that holds it.
class StepLoop {
 public:
  /// The host reads the loss, and so waits for the device, only once in this many steps.
  static constexpr Index kStepsPerReading = 10;
  static constexpr const char* kPart = "steps";

  struct Phase {
    Index end = 0;  ///< the step to stop before
    /// The factor on every rate at a step; 1 if empty.
    std::function<double(Index step)> rate_multiplier;
    /// Asked at each reading, with the steps taken and the mean loss since the last; may be empty.
    std::function<bool(Index steps, double loss)> should_stop;
  };

  StepLoop(const RunContext& context, const TrainingData& data, Learner& learner);

  /// Throws std::runtime_error once the loss is not finite.
  void run(const WalkPlan& plan, const Phase& phase);
  /// Tells the progress report that the run will take exactly this many steps.
  void expect(Index steps);
  void report_end() const;
  /// Many ranks take more at once than kStepsPerReading.
  [[nodiscard]] Index steps_per_reading() const {
    return std::max<Index>(kStepsPerReading, learner_->ranks());
  }
  [[nodiscard]] Index steps() const { return step_; }
  /// A row for each reading: the step and the loss. The steps are rounded beyond 2^24, and only for plotting.
  [[nodiscard]] const HostMatrix& losses() const { return losses_; }

 private:
  void archive(Archive& archive);
  /// Returns whether the phase should stop.
  bool take_reading(const Phase& phase);
  void report_progress();
  [[nodiscard]] double seconds() const;

  RunContext context_;
  const TrainingData* data_;
  Learner* learner_;
  std::chrono::steady_clock::time_point start_;
  Index step_ = 0;
  Index first_step_ = 0;  ///< of this process
  Index unread_ = 0;      ///< batches since the last reading
  Index last_step_;
  bool last_step_is_exact_ = false;
  bool forecast_given_ = false;
  Index texts_ = 0;
  double loss_ = 0;
  HostMatrix losses_{0, 2, {}};
  double waited_seconds_ = 0;
  Checkpoints::Part part_;  ///< last, as making it restores the others
};

}  // namespace carl
