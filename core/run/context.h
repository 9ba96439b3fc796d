#pragma once

#include "core/run/checkpoints.h"
#include "core/run/reporter.h"
#include "kernels/backend.h"
#include "sampler/stream.h"

namespace carl {

/// What every stage of a run works with. No result depends on `threads`.
struct RunContext {
  Backend& backend;
  int threads;
  Reporter& reporter;
  Checkpoints& checkpoints = no_checkpoints();

  [[nodiscard]] StreamSettings stream() const { return {threads, !backend.is_host()}; }
  /// A callback that reports the finished share of a stage.
  [[nodiscard]] std::function<void(double)> progress(const std::string& stage) const {
    return [&told = reporter, stage](double fraction) { told.progress(stage, fraction, ""); };
  }
};

}  // namespace carl
