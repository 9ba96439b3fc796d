// Samples of a duration, and their summary.
#pragma once

#include <functional>
#include <vector>

#include "kernels/backend.h"

namespace carl::bench {

struct Timing {
  double median = 0;  ///< seconds
  double spread = 0;  ///< the interquartile range over the median
  Index samples = 0;

  static Timing of(std::vector<double> seconds);
};

/// Sampling goes on until both are reached. A fifth of the seconds, and one sample, go before as a warm-up.
struct Budget {
  double seconds = 0;
  Index samples = 1;
};

using Work = std::function<void()>;

/// By the device's clock. `work` may set at most 60 marks of its own.
double device_seconds(Backend& backend, const Work& work);
/// For work that waits for its own results.
double host_seconds(const Work& work);

/// What `sample` returns after the warm-up.
std::vector<double> take_samples(Budget budget, const std::function<double()>& sample);

/// One call of `work`, by the device's clock. Short work is repeated within each sample.
Timing time_calls(Backend& backend, Budget budget, const Work& work);

}  // namespace carl::bench
