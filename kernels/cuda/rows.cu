// Operations that treat each row alone. A warp owns a row, and its lanes stride over it `Width` values at a
// time. Most rows take one stride, so the loops are not unrolled.
#include "kernels/cuda/arithmetic.h"
#include "kernels/cuda/backend.h"
#include "kernels/cuda/reduce.h"

namespace carl::cuda {
namespace {

/// The terms of one joined row. Null stands for zeros.
struct Terms {
  const float* first;
  const float* second;

  __device__ Terms(const JoinedRows& rows, Index i)
      : first(rows.first_rows.size == 0 ? row_of(rows.first, i)
                                        : row_or_null(rows.first, rows.first_rows, i)),
        second(row_or_null(rows.second, rows.second_rows, i)) {}

  __device__ static const float* row_or_null(Input matrix, Indices rows, Index i) {
    return i < rows.size && rows.data[i] >= 0 ? row_of(matrix, rows.data[i]) : nullptr;
  }

  template <int Width>
  [[nodiscard]] __device__ Floats<Width> sum(Index column) const {
    Floats<Width> x = first != nullptr ? load<Floats<Width>>(first + column) : Floats<Width>{};
    if (second != nullptr) add_scaled(x, 1, load<Floats<Width>>(second + column));
    return x;
  }
};

__device__ float inverse_length(float lane_squares) {
  return 1 / sqrtf(warp_reduce(lane_squares) + JoinedRows::kLengthFloor);
}

template <int Width>
__global__ void join(JoinedRows rows, Output out) {
  const Index i = global_warp();
  if (i >= out.rows) return;
  const Terms terms(rows, i);
  float inverse = 1;
  if (rows.unit) {
    float squares = 0;
#pragma unroll 1
    for (Index j = Width * lane_index(); j < out.cols; j += Width * kWarp) {
      const auto x = terms.sum<Width>(j);
      add_dot(squares, x, x);
    }
    inverse = inverse_length(squares);
  }
#pragma unroll 1
  for (Index j = Width * lane_index(); j < out.cols; j += Width * kWarp) {
    store(row_of(out, i) + j, scaled(inverse, terms.sum<Width>(j)));
  }
}

template <int Width>
__global__ void join_backward(JoinedRows rows, Input out_gradient, JoinedGradients gradients) {
  const Index i = global_warp();
  if (i >= out_gradient.rows) return;
  const Terms terms(rows, i);
  const float* const g = row_of(out_gradient, i);
  float inverse = 1;
  float along = 0;  // u . g
  if (rows.unit) {
    float squares = 0;
#pragma unroll 1
    for (Index j = Width * lane_index(); j < out_gradient.cols; j += Width * kWarp) {
      const auto x = terms.sum<Width>(j);
      add_dot(squares, x, x);
      add_dot(along, x, load<Floats<Width>>(g + j));
    }
    inverse = inverse_length(squares);
    along = inverse * warp_reduce(along);
  }
  const Index copy = gradients.first.rows > 0 ? rows.first_rows.data[i] : -1;
#pragma unroll 1
  for (Index j = Width * lane_index(); j < out_gradient.cols; j += Width * kWarp) {
    auto across = load<Floats<Width>>(g + j);
    if (rows.unit) add_scaled(across, -along, scaled(inverse, terms.sum<Width>(j)));
    across = scaled(inverse, across);
    store(row_of(gradients.sums, i) + j, across);
    if (copy >= 0) store(row_of(gradients.first, copy) + j, across);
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

}  // namespace

void CudaBackend::join_rows(const JoinedRows& rows, Output out) {
  if (out.empty()) return;
  const Grid grid = warp_each("join", out.rows);
  with_width([&](auto width) { launch(context_.queue, grid, join<width>, rows, out); }, rows.first,
             rows.second, out);
}

void CudaBackend::join_rows_backward(const JoinedRows& rows, Input out_gradient,
                                     const JoinedGradients& gradients) {
  if (out_gradient.empty()) return;
  const Grid grid = warp_each("join_backward", out_gradient.rows);
  const auto run = [&](auto width) {
    launch(context_.queue, grid, join_backward<width>, rows, out_gradient, gradients);
  };
  with_width(run, rows.first, rows.second, out_gradient, gradients.sums, gradients.first);
}

void CudaBackend::scatter_rows(Input in, Indices rows, Output table) {
  if (in.empty()) return;
  const Grid grid = warp_each("scatter", rows.size);
  with_width([&](auto width) { launch(context_.queue, grid, scatter<width>, in, rows, table); }, in, table);
}

}  // namespace carl::cuda
