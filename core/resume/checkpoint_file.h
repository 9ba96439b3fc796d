// The checkpoint of a run, MODEL.checkpoint, from its start until its model is in place.
// docs/reference/faults.md has the rules.
#pragma once

#include <chrono>
#include <mutex>

#include "core/resume/checkpoint_format.h"
#include "core/resume/run_key.h"
#include "kernels/error.h"

namespace carl {

/// For the holder of the model folder's lock. A checkpoint that cannot be written is a warning.
class CheckpointFile : public Checkpoints {
 public:
  /// `every` is the seconds from one checkpoint to the next, or 0 for no periodic ones. By default it is a
  /// minute, or more where saving would take over a twentieth of the time.
  CheckpointFile(const std::filesystem::path& model_folder, std::optional<double> every, Reporter& reporter);
  CheckpointFile(const CheckpointFile&) = delete;
  CheckpointFile& operator=(const CheckpointFile&) = delete;
  ~CheckpointFile() override;

  /// Where the checkpoint does not fit the run as this release would make it, this reads the data again with
  /// the settings that the checkpoint stores, and with exact names as before 0.4.0. If it then fits, that
  /// replaces `data`.
  void migrate(TrainingData& data, const Config& config, const Backend& backend, int threads);
  /// Removes the checkpoint of a run that was killed once its model was in place.
  void remove_if_finished();

  /// Goes on from a checkpoint of the same run. Any other is an InputError if `resume`, and is otherwise set
  /// aside. Returns false if `resume` finds this run's model in place already.
  bool begin(const TrainingData& data, const Backend& backend, bool resume);
  /// Saves the model, and removes the checkpoint.
  void end(const Model& model, int threads = 1);

  /// Any thread may ask. True if there is nothing to wait for: the run writes no more, and the process may
  /// end at once. Otherwise the run will soon save and throw Stopped, or finish.
  bool request_stop();
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Where the checkpoint on the disk stands, such as "step 120 of training"; empty if this run has none.
  [[nodiscard]] const std::string& position() const { return position_; }

  [[nodiscard]] bool holds(const std::string& part) const override;
  bool restore(const std::string& part, const State& state) override;
  void offer(std::string_view stage, Index steps) override;
  void rest(std::string_view stage) override;

 private:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  void open(bool resume, const Model& model);
  void set_aside(const std::string& why);
  void save(const std::string& position);
  void remove();
  /// Makes a request to stop wait, and returns whether one is waiting. Throws Stopped if one did not wait.
  bool start_work();
  /// Throws Stopped if a request is waiting.
  void end_work();

  std::filesystem::path model_folder_;
  std::filesystem::path path_;
  std::optional<double> every_;
  Reporter* reporter_;
  RunKey key_;
  InputFiles files_;
  RunKey given_;                            ///< see given_settings
  std::optional<CheckpointReader> reader_;  ///< until all of it is restored
  std::string position_;
  Clock::time_point saved_at_;
  Clock::time_point tried_at_;
  Seconds last_cost_{0};
  bool failing_ = false;
  bool migrated_ = false;

  std::mutex mutex_;
  bool working_ = false;
  bool stop_requested_ = false;
};

}  // namespace carl
