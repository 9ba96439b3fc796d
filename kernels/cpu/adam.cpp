#include <cmath>

#include "kernels/cpu/backend.h"

namespace carl::cpu {
namespace {

/// One step of kernels/adam.h, with the corrections for bias folded into two factors.
class Update {
 public:
  Update(const AdamState& state, const AdamSettings& settings)
      : state_(state),
        settings_(settings),
        keep_(1 - settings.rate * settings.decay),
        rate_(static_cast<float>(settings.rate / correction(settings.beta1))),
        variance_scale_(static_cast<float>(1 / correction(settings.beta2))) {}

  /// Updates `count` values from `first` on.
  void apply(Index first, const float* gradient, Index count) const {
    float* const values = state_.values.data + first;
    float* const mean = state_.mean.data + first;
    float* const variance = state_.variance.data + first;
    for_lanes(count, [=, *this](Index i, Index n) {
      const Vec g = load(gradient + i, n);
      const Vec m = settings_.beta1 * load(mean + i, n) + (1 - settings_.beta1) * g;
      const Vec v = settings_.beta2 * load(variance + i, n) + (1 - settings_.beta2) * g * g;
      const Vec move = rate_ * m / (sqrt(v * variance_scale_) + settings_.epsilon);
      store(mean + i, m, n);
      store(variance + i, v, n);
      store(values + i, keep_ * load(values + i, n) - move, n);
    });
  }

 private:
  [[nodiscard]] double correction(double beta) const {
    return 1 - std::pow(beta, static_cast<double>(settings_.step));
  }

  AdamState state_;
  AdamSettings settings_;
  float keep_;
  float rate_;
  float variance_scale_;
};

}  // namespace

void CpuBackend::adam(const AdamState& state, Input gradient, const AdamSettings& settings) {
  const Update update(state, settings);
  team().for_ranges(gradient.size(), Team::kGrain, [&](Index first, Index last) {
    update.apply(first, gradient.data + first, last - first);
  });
}

void CpuBackend::lazy_adam(const AdamState& state, Indices rows, Input gradient,
                           const AdamSettings& settings) {
  constexpr Index kAhead = 2;  // rows, to cover the latency of main memory
  const Update update(state, settings);
  const Index cols = gradient.cols;
  team().for_rows(rows.size, cols, [&](Index i) {
    if (i + kAhead < rows.size) {
      for (const Output& table : {state.values, state.mean, state.variance}) {
        prefetch(table.row(rows.data[i + kAhead]), cols);
      }
    }
    update.apply(rows.data[i] * cols, gradient.row(i), cols);
  });
}

}  // namespace carl::cpu
