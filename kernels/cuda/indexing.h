// Where a thread is in its launch, and how it addresses rows.
#pragma once

#include <cstdint>
#include <type_traits>

#include "kernels/cuda/context.h"
#include "kernels/cuda/platform/primitives.h"

namespace carl::cuda {

/// Threads in a block, unless a kernel has a reason of its own.
constexpr int kBlock = 256;

__device__ inline int thread_index() {
  return static_cast<int>(threadIdx.x);
}
__device__ inline int lane_index() {
  return static_cast<int>(threadIdx.x % kWarp);
}
__device__ inline int warp_index() {
  return static_cast<int>(threadIdx.x / kWarp);
}
__device__ inline Index global_thread() {
  return Index{blockIdx.x} * blockDim.x + threadIdx.x;
}
__device__ inline Index global_warp() {
  return Index{blockIdx.x} * (blockDim.x / kWarp) + warp_index();
}

inline Grid thread_each(const char* kernel, Index items) {
  return {kernel, divide_up(items, kBlock), kBlock};
}
inline Grid warp_each(const char* kernel, Index items) {
  return thread_each(kernel, items * kWarp);
}

template <class T>
__device__ T* row_of(Matrix<T> matrix, Index row) {
  return matrix.data + row * matrix.cols;
}

/// The first place in [first, last) whose value is at least `wanted`, or `last`.
template <class T>
__device__ Index lower_bound(const T* sorted, Index first, Index last, Index wanted) {
  while (first < last) {
    const Index middle = (first + last) / 2;
    if (sorted[middle] < wanted) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  return first;
}

template <class T>
bool has_aligned_rows(Matrix<T> matrix) {
  return matrix.cols % 4 == 0 && reinterpret_cast<std::uintptr_t>(matrix.data) % (4 * sizeof(T)) == 0;
}

/// Calls `body` with the number of values that a thread can move in one access to a row of any of these
/// matrices: 4 or 1, as a constant.
template <class Body, class... T>
void with_width(Body body, Matrix<T>... matrices) {
  if ((has_aligned_rows(matrices) && ...)) {
    body(std::integral_constant<int, 4>{});
  } else {
    body(std::integral_constant<int, 1>{});
  }
}

}  // namespace carl::cuda
