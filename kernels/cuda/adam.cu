// Dense and lazy Adam, for several matrices in one launch. Each value is read and written once, four to an
// access where the alignment allows.
#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/cuda/arithmetic.h"
#include "kernels/cuda/backend.h"
#include "kernels/cuda/indexing.h"

namespace carl::cuda {
namespace {

/// The formula of kernels/adam.h, with all that is the same for every value worked out on the host.
struct Coefficients {
  Coefficients() = default;
  explicit Coefficients(const AdamSettings& settings)
      : beta1(settings.beta1),
        beta2(settings.beta2),
        epsilon(settings.epsilon),
        keep(1 - settings.rate * settings.decay),
        rate(static_cast<float>(settings.rate / (1 - std::pow(double{beta1}, settings.step)))),
        variance_scale(static_cast<float>(1 / (1 - std::pow(double{beta2}, settings.step)))) {}

  float beta1 = 0;
  float beta2 = 0;
  float epsilon = 0;
  float keep = 0;
  float rate = 0;
  float variance_scale = 0;
};

template <int Width>
__device__ void update(const AdamState& state, Index place, const Floats<Width>& g, const Coefficients& c) {
  auto p = load<Floats<Width>>(state.values.data + place);
  auto m = load<Floats<Width>>(state.mean.data + place);
  auto v = load<Floats<Width>>(state.variance.data + place);
#pragma unroll
  for (int i = 0; i < Width; ++i) {
    m[i] = c.beta1 * m[i] + (1 - c.beta1) * g[i];
    v[i] = c.beta2 * v[i] + (1 - c.beta2) * g[i] * g[i];
    p[i] = c.keep * p[i] - c.rate * m[i] / (sqrtf(c.variance_scale * v[i]) + c.epsilon);
  }
  store(state.values.data + place, p);
  store(state.mean.data + place, m);
  store(state.variance.data + place, v);
}

/// A warp owns a row of the gradient. A dense update counts its values in rows of kDenseRow.
struct Job {
  static constexpr Index kDenseRow = 4 * kWarp;

  AdamState state;
  Coefficients coefficients;
  const std::int32_t* rows = nullptr;  ///< null in a dense update
  Index cols = 0;
  Index size = 0;                 ///< the values to update
  Span<const float> gradient;     ///< may be shorter
  const float* spread = nullptr;  ///< the gradient's other term, if it has one
  Index first_warp = 0;
  Index end_warp = 0;
};
using Jobs = std::array<Job, 4>;

template <int Width>
__device__ void update_row(const Job& job, Index i) {
  const Index row = job.rows != nullptr ? job.rows[i] : i;
  if (row < 0) return;
#pragma unroll 1
  for (Index j = Width * lane_index(); j < job.cols && i * job.cols + j < job.size; j += Width * kWarp) {
    const Index place = i * job.cols + j;
    auto g = place < job.gradient.size ? load<Floats<Width>>(job.gradient.data + place) : Floats<Width>{};
    if (job.spread != nullptr) add_scaled(g, 1, load<Floats<Width>>(job.spread + place));
    update<Width>(job.state, row * job.cols + j, g, job.coefficients);
  }
}

template <int Width>
__global__ void update_rows(Jobs jobs) {
  const Index warp = global_warp();
#pragma unroll
  for (const Job& job : jobs) {
    if (job.first_warp <= warp && warp < job.end_warp) update_row<Width>(job, warp - job.first_warp);
  }
}

Job job_of(const AdamUpdate& task, Index first_warp) {
  const Index cols = task.lazy ? task.state.values.cols : Job::kDenseRow;
  const Index size = task.lazy ? task.rows.size * cols : task.gradient.size();
  return {.state = task.state,
          .coefficients = Coefficients(task.settings),
          .rows = task.lazy ? task.rows.data : nullptr,
          .cols = cols,
          .size = size,
          .gradient = task.gradient.flat(),
          .first_warp = first_warp,
          .end_warp = first_warp + (size > 0 ? divide_up(size, cols) : 0)};
}

bool is_aligned(const Job& job) {
  const auto aligned = [&](const float* data) { return has_aligned_rows(Input{data, 1, job.cols}); };
  return job.size % 4 == 0 && aligned(job.state.values.data) && aligned(job.state.mean.data) &&
         aligned(job.state.variance.data) && aligned(job.gradient.data) && aligned(job.spread);
}

/// Floats for an update's sparse term, which leave the next one's aligned.
Index spread_size(const AdamUpdate& task) {
  return task.spread.offsets.empty() ? 0 : round_up(task.rows.size * task.state.values.cols, 4);
}

}  // namespace

void CudaBackend::adam(std::span<const AdamUpdate> updates) {
  Index floats = 0;
  for (const AdamUpdate& task : updates) floats += spread_size(task);
  float* scratch = context_.matrix.reserve<float>(floats);

  while (!updates.empty()) {
    Jobs jobs{};
    Index warps = 0;
    for (std::size_t i = 0; i < jobs.size() && !updates.empty(); ++i, updates = updates.subspan(1)) {
      const AdamUpdate& task = updates.front();
      jobs[i] = job_of(task, warps);
      warps = jobs[i].end_warp;
      if (spread_size(task) == 0) continue;
      sum_rows(task.spread, task.source, {scratch, task.rows.size, jobs[i].cols}, Write::overwrite);
      jobs[i].spread = scratch;
      scratch += spread_size(task);
    }
    if (warps == 0) continue;
    launch(context_.queue, warp_each("update_rows", warps),
           std::ranges::all_of(jobs, is_aligned) ? update_rows<4> : update_rows<1>, jobs);
  }
}

}  // namespace carl::cuda
