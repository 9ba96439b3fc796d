// Small pieces of arithmetic that several kernels share.
#pragma once

#include <cmath>

#include "kernels/cuda/platform/primitives.h"

namespace carl::cuda {

__device__ inline float sigmoid(float x) {
  return 1 / (1 + expf(-x));
}

/// -log sigmoid(-x), without overflow.
__device__ inline float softplus(float x) {
  return fmaxf(x, 0) + log1pf(expf(-fabsf(x)));
}

/// sum += weight * values
template <int Width>
__device__ void add_scaled(Floats<Width>& sum, float weight, const Floats<Width>& values) {
#pragma unroll
  for (int i = 0; i < Width; ++i) sum[i] += weight * values[i];
}

/// sum += a . b
template <int Width>
__device__ void add_dot(float& sum, const Floats<Width>& a, const Floats<Width>& b) {
#pragma unroll
  for (int i = 0; i < Width; ++i) sum += a[i] * b[i];
}

template <int Width>
__device__ Floats<Width> scaled(float weight, Floats<Width> values) {
#pragma unroll
  for (int i = 0; i < Width; ++i) values[i] *= weight;
  return values;
}

}  // namespace carl::cuda
