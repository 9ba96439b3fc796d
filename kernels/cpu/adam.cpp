#include <cmath>

#include "kernels/cpu/backend.h"
#include "kernels/cpu/row_sum.h"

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

/// A row's gradient is summed while the next rows come from memory, and is never stored.
void update_rows(const Team& team, const AdamUpdate& task) {
  constexpr Index kAhead = 2;  // rows, to cover the latency of main memory
  const Update update(task.state, task.settings);
  const Index cols = task.state.values.cols;
  const std::int32_t* const rows = task.rows.data;
  const SparseRows& spread = task.spread;
  const auto term = [&](Index e) {
    return Term{task.source.row(spread.columns.data[e]), spread.values.data[e]};
  };
  const Index grain = Team::rows_per_piece(cols);
  team.for_each(divide_up(task.rows.size, grain), [&](Index piece, Scratch scratch) {
    auto* const sum = scratch.take<float>(cols);
    const Index first = piece * grain;
    const Index last = std::min(first + grain, task.rows.size);
    for (Index i = first - kAhead; i < last; ++i) {
      if (i + kAhead < last && rows[i + kAhead] >= 0) {
        for (const Output& table : {task.state.values, task.state.mean, task.state.variance})
          prefetch(table.row(rows[i + kAhead]), cols);
      }
      if (i < first || rows[i] < 0) continue;
      const bool given = i < task.gradient.rows;
      if (given) std::copy_n(task.gradient.row(i), cols, sum);
      if (!spread.offsets.empty()) {
        sum_terms(spread.offsets.data[i], spread.offsets.data[i + 1], term, {sum, cols},
                  given ? Write::add : Write::overwrite);
      } else if (!given) {
        std::fill_n(sum, cols, 0.0F);
      }
      update.apply(rows[i] * cols, sum, cols);
    }
  });
}

void update_all(const Team& team, const AdamUpdate& task) {
  const Update update(task.state, task.settings);
  team.for_ranges(task.gradient.size(), Team::kGrain, [&](Index first, Index last) {
    update.apply(first, task.gradient.data + first, last - first);
  });
}

}  // namespace

void CpuBackend::adam(std::span<const AdamUpdate> updates) {
  for (const AdamUpdate& task : updates) (task.lazy ? update_rows : update_all)(team(), task);
}

}  // namespace carl::cpu
