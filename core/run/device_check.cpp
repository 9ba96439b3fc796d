#include "core/run/device_check.h"

#include <fmt/format.h>

#include <cmath>

#include "core/run/check_batch.h"

namespace carl {
namespace {

/// A step runs plainly the first time, is captured the second, and replays with new arguments the third.
constexpr int kRounds = 3;

}  // namespace

double relative_error(std::span<const double> given, std::span<const double> expected) {
  double largest = 0;
  double error = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (!std::isfinite(given[i])) return NAN;
    largest = std::max(largest, std::abs(expected[i]));
    error = std::max(error, std::abs(given[i] - expected[i]));
  }
  return error / largest;
}

void check_against_cpu(Backend& gpu, Backend& cpu, const Workload& work, bool half_precision) {
  const std::vector<Index> thresholds = gpu.gru_thresholds(work.dim);
  CheckBatch on_gpu(gpu, work, thresholds);
  CheckBatch on_cpu(cpu, work, thresholds);
  for (int round = 0; round < kRounds; ++round) {
    const std::vector<CheckBatch::Result> given = on_gpu.run(round);
    const std::vector<CheckBatch::Result> expected = on_cpu.run(round);
    for (std::size_t i = 0; i < given.size(); ++i) {
      const double error = relative_error(given[i].values, expected[i].values);
      if (error <= check_tolerance(half_precision)) continue;
      const std::string name = given[i].name + (round > 0 ? ", when a step was repeated" : "");
      if (std::isnan(error)) throw std::runtime_error(fmt::format("it gave NaN or infinity for {}", name));
      throw std::runtime_error(fmt::format("it differs from the CPU by {:.3g}% in {}", 100 * error, name));
    }
  }
}

}  // namespace carl
