#include "bench/timing.h"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace carl::bench {

Timing Timing::of(std::vector<double> seconds) {
  std::ranges::sort(seconds);
  const auto quantile = [&](double share) {
    const double place = share * static_cast<double>(seconds.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(seconds[below], seconds[std::min(below + 1, seconds.size() - 1)], place - below);
  };
  return {quantile(0.5), (quantile(0.75) - quantile(0.25)) / quantile(0.5), std::ssize(seconds)};
}

double device_seconds(Backend& backend, const Work& work) {
  const Backend::Mark start = backend.mark();
  work();
  return backend.seconds_between(start, backend.mark());
}

double host_seconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<double> take_samples(Budget budget, const std::function<double()>& sample) {
  std::vector<double> samples;
  for (const Budget part : {Budget{budget.seconds / 5, 1}, budget}) {
    samples.clear();
    for (double spent = 0; spent < part.seconds || std::ssize(samples) < part.samples;)
      spent += host_seconds([&] { samples.push_back(sample()); });
  }
  return samples;
}

Timing time_calls(Backend& backend, Budget budget, const Work& work) {
  // A sample takes about a hundredth of the budget, which hides the cost of its marks and its first launch.
  const double once = std::max(device_seconds(backend, work), 1e-6);
  const auto calls = 1 + static_cast<Index>(budget.seconds / 100 / once);
  const Work repeated = [&] {
    for (Index call = 0; call < calls; ++call) work();
  };
  return Timing::of(take_samples(budget, [&] { return device_seconds(backend, repeated) / calls; }));
}

}  // namespace carl::bench
