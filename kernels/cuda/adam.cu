// Dense and lazy Adam. Each value is read and written once, four to an access where the alignment allows.
#include <cmath>

#include "kernels/cuda/backend.h"
#include "kernels/cuda/indexing.h"

namespace carl::cuda {
namespace {

/// The formula of kernels/adam.h, with all that is the same for every value worked out on the host.
struct Coefficients {
  explicit Coefficients(const AdamSettings& settings)
      : beta1(settings.beta1),
        beta2(settings.beta2),
        epsilon(settings.epsilon),
        keep(1 - settings.rate * settings.decay),
        rate(static_cast<float>(settings.rate / (1 - std::pow(double{beta1}, settings.step)))),
        variance_scale(static_cast<float>(1 / (1 - std::pow(double{beta2}, settings.step)))) {}

  float beta1;
  float beta2;
  float epsilon;
  float keep;
  float rate;
  float variance_scale;
};

template <int Width>
__device__ void update(const AdamState& state, Index place, const float* gradient, const Coefficients& c) {
  const auto g = load<Floats<Width>>(gradient);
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

/// A thread owns `Width` values.
template <int Width>
__global__ void update_all(AdamState state, Span<const float> gradient, Coefficients coefficients) {
  const Index place = Width * global_thread();
  if (place < gradient.size) update<Width>(state, place, gradient.data + place, coefficients);
}

/// A warp owns a row.
template <int Width>
__global__ void update_rows(AdamState state, Indices rows, Input gradient, Coefficients coefficients) {
  const Index i = global_warp();
  if (i >= rows.size) return;
  const Index first = rows.data[i] * gradient.cols;
  for (Index j = Width * lane_index(); j < gradient.cols; j += Width * kWarp) {
    update<Width>(state, first + j, row_of(gradient, i) + j, coefficients);
  }
}

template <class T>
Matrix<T> as_one_row(Matrix<T> matrix) {
  return {matrix.data, 1, matrix.size()};
}

}  // namespace

void CudaBackend::adam(const AdamState& state, Input gradient, const AdamSettings& settings) {
  if (gradient.empty()) return;
  const auto run = [&](auto width) {
    launch(context_.device, thread_each("update_all", gradient.size() / width), update_all<width>, state,
           gradient.flat(), Coefficients(settings));
  };
  with_width(run, as_one_row(state.values), as_one_row(state.mean), as_one_row(state.variance),
             as_one_row(gradient));
}

void CudaBackend::lazy_adam(const AdamState& state, Indices rows, Input gradient,
                            const AdamSettings& settings) {
  if (gradient.empty()) return;
  const auto run = [&](auto width) {
    launch(context_.device, warp_each("update_rows", rows.size), update_rows<width>, state, rows, gradient,
           Coefficients(settings));
  };
  with_width(run, state.values, state.mean, state.variance, gradient);
}

}  // namespace carl::cuda
