#pragma once

#include "core/run/checkpoints.h"
#include "core/run/reporter.h"
#include "kernels/backend.h"
#include "sampler/stream.h"

namespace carl {

/// Rank 0's view of a job of several ranks.
struct Job {
  int ranks = 1;
  int neighbours = 1;  ///< the ranks on its machine, itself included
  std::string folder;  ///< an absolute path, which all of them see
  int threads = 1;     ///< its own. While the workers wait, it also has those of the ones on its machine
  std::function<void()> stop;  ///< is called when a worker wants the run to save and stop
};

/// For work that has nothing to say unless something is amiss.
class WarningsOnly : public Reporter {
 public:
  explicit WarningsOnly(Reporter& told) : told_(&told) {}
  void warn(const std::string& line) override { told_->warn(line); }

 private:
  Reporter* told_;
};

/// What every stage of a run works with. No result depends on `threads`.
struct RunContext {
  Backend& backend;
  int threads;
  Reporter& reporter;
  Checkpoints& checkpoints = no_checkpoints();
  const Job* job = nullptr;  ///< null in a single process

  [[nodiscard]] StreamSettings stream() const { return {threads, !backend.is_host()}; }
  /// A callback that reports the finished share of a stage.
  [[nodiscard]] std::function<void(double)> progress(const std::string& stage) const {
    return [&told = reporter, stage](double fraction) { told.progress(stage, fraction, ""); };
  }
};

}  // namespace carl
