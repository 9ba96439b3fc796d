#pragma once

#include <limits>

#include "core/run/checkpoints.h"

namespace carl {

/// Tells when a score, of which higher is better, has stopped rising.
class Plateau {
 public:
  Plateau(Index patience, double min_gain) : patience_(patience), min_gain_(min_gain) {}

  /// True once `patience` scores in a row have failed to beat, by more than `min_gain`, the last that did.
  bool reached(double score) {
    if (score > best_ + min_gain_) {
      best_ = score;
      failures_ = 0;
      return false;
    }
    return ++failures_ >= patience_;
  }

  void archive(Archive& archive) {
    archive.add("best", best_);
    archive.add("failures", failures_);
  }

 private:
  Index patience_;
  double min_gain_;
  double best_ = -std::numeric_limits<double>::infinity();
  Index failures_ = 0;
};

}  // namespace carl
