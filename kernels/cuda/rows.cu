// Operations that treat each row alone. A warp owns a row, and its lanes stride over it `Width` values at a
// time. Most rows take one stride, so the loops are not unrolled.
#include "kernels/cuda/arithmetic.h"
#include "kernels/cuda/backend.h"
#include "kernels/cuda/reduce.h"

namespace carl::cuda {
namespace {

template <int Width>
__global__ void gather(Input table, Indices rows, Output out) {
  const Index i = global_warp();
  if (i >= rows.size) return;
  const float* const from = row_of(table, rows.data[i]);
#pragma unroll 1
  for (Index j = Width * lane_index(); j < out.cols; j += Width * kWarp) {
    store(row_of(out, i) + j, load<Floats<Width>>(from + j));
  }
}

template <int Width>
__global__ void scatter(Input in, Indices rows, Output table) {
  const Index i = global_warp();
  if (i >= rows.size) return;
  float* const to = row_of(table, rows.data[i]);
#pragma unroll 1
  for (Index j = Width * lane_index(); j < in.cols; j += Width * kWarp) {
    auto sum = load<Floats<Width>>(to + j);
    add_scaled(sum, 1, load<Floats<Width>>(row_of(in, i) + j));
    store(to + j, sum);
  }
}

template <int Width>
__device__ float warp_dot(const float* a, const float* b, Index size) {
  float sum = 0;
#pragma unroll 1
  for (Index j = Width * lane_index(); j < size; j += Width * kWarp) {
    add_dot(sum, load<Floats<Width>>(a + j), load<Floats<Width>>(b + j));
  }
  return warp_reduce(sum);
}

template <int Width>
__device__ float inverse_length(const float* x, Index size) {
  return 1 / sqrtf(warp_dot<Width>(x, x, size) + Backend::kLengthFloor);
}

template <int Width>
__global__ void normalise(Input in, Output out) {
  const Index i = global_warp();
  if (i >= in.rows) return;
  const float* const x = row_of(in, i);
  const float inverse = inverse_length<Width>(x, in.cols);
#pragma unroll 1
  for (Index j = Width * lane_index(); j < in.cols; j += Width * kWarp) {
    store(row_of(out, i) + j, scaled(inverse, load<Floats<Width>>(x + j)));
  }
}

template <int Width>
__global__ void normalise_backward(Input in, Input out_gradient, Output in_gradient) {
  const Index i = global_warp();
  if (i >= in.rows) return;
  const float* const x = row_of(in, i);
  const float* const g = row_of(out_gradient, i);
  const float inverse = inverse_length<Width>(x, in.cols);
  const float along = inverse * warp_dot<Width>(x, g, in.cols);  // u . g
#pragma unroll 1
  for (Index j = Width * lane_index(); j < in.cols; j += Width * kWarp) {
    auto across = load<Floats<Width>>(g + j);
    add_scaled(across, -along, scaled(inverse, load<Floats<Width>>(x + j)));
    store(row_of(in_gradient, i) + j, scaled(inverse, across));
  }
}

}  // namespace

void CudaBackend::gather_rows(Input table, Indices rows, Output out) {
  if (out.empty()) return;
  const Grid grid = warp_each("gather", rows.size);
  with_width([&](auto width) { launch(context_.device, grid, gather<width>, table, rows, out); }, table, out);
}

void CudaBackend::scatter_rows(Input in, Indices rows, Output table) {
  if (in.empty()) return;
  const Grid grid = warp_each("scatter", rows.size);
  with_width([&](auto width) { launch(context_.device, grid, scatter<width>, in, rows, table); }, in, table);
}

void CudaBackend::normalise_rows(Input in, Output out) {
  if (in.empty()) return;
  const Grid grid = warp_each("normalise", in.rows);
  with_width([&](auto width) { launch(context_.device, grid, normalise<width>, in, out); }, in, out);
}

void CudaBackend::normalise_rows_backward(Input in, Input out_gradient, Output in_gradient) {
  if (in.empty()) return;
  const Grid grid = warp_each("normalise_backward", in.rows);
  const auto run = [&](auto width) {
    launch(context_.device, grid, normalise_backward<width>, in, out_gradient, in_gradient);
  };
  with_width(run, in, out_gradient, in_gradient);
}

}  // namespace carl::cuda
