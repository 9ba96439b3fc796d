#pragma once

#include <string>

#include "kernels/backend.h"
#include "sampler/stream.h"

namespace carl {

/// Where a long job says what it is doing. This one says nothing.
class Reporter {
 public:
  virtual ~Reporter() = default;
  virtual void note(const std::string& /*line*/) {}
  virtual void warn(const std::string& /*line*/) {}
  /// A fraction of 1 ends the stage.
  virtual void progress(const std::string& /*stage*/, double /*fraction*/, const std::string& /*detail*/) {}
};

class Checkpoints;
/// One that saves nothing.
Checkpoints& no_checkpoints();

/// What every stage of a run works with. No result depends on `threads`.
struct Workplace {
  Backend& backend;
  int threads;
  Reporter& reporter;
  Checkpoints& checkpoints = no_checkpoints();

  [[nodiscard]] StreamSettings stream() const { return {threads, !backend.is_host()}; }
};

}  // namespace carl
