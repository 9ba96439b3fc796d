// One register of floats, in the vector extension that GCC and Clang share, so that the same source serves
// SSE2, AVX2, AVX-512 and NEON. No load assumes alignment and no loop peels for it: an element's arithmetic
// depends on its index alone. Every function passes NaN on.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <numbers>

#include "kernels/view.h"

namespace carl::cpu {

#if defined(__AVX512F__)
inline constexpr Index kLanes = 16;
inline constexpr const char* kInstructionSet = "AVX-512";
#elif defined(__AVX2__)
inline constexpr Index kLanes = 8;
inline constexpr const char* kInstructionSet = "AVX2";
#else
inline constexpr Index kLanes = 4;
inline constexpr const char* kInstructionSet = "128-bit vectors";
#endif

/// Floats in a cache line.
inline constexpr Index kLine = 16;

using Vec [[gnu::vector_size(kLanes * sizeof(float))]] = float;
using IntVec [[gnu::vector_size(kLanes * sizeof(float))]] = std::int32_t;
using UnalignedVec [[gnu::vector_size(kLanes * sizeof(float)), gnu::aligned(alignof(float))]] = float;

inline Vec broadcast(float value) {
  return value - Vec{};
}

inline Vec load(const float* from) {
  return *reinterpret_cast<const UnalignedVec*>(from);
}

inline void store(float* to, Vec value) {
  *reinterpret_cast<UnalignedVec*>(to) = value;
}

/// The first `count` lanes; the others hold `rest`.
inline Vec load(const float* from, Index count, float rest = 0) {
  if (count == kLanes) return load(from);
  Vec value = broadcast(rest);
  for (Index lane = 0; lane < count; ++lane) value[lane] = from[lane];
  return value;
}

inline void store(float* to, Vec value, Index count) {
  if (count == kLanes) return store(to, value);
  for (Index lane = 0; lane < count; ++lane) to[lane] = value[lane];
}

/// Calls body(first, count) for each register's worth of [0, size). Only the last count can be short, and the
/// others are a constant, so the partial loads and stores above cost nothing in the main loop.
template <class Body>
[[gnu::flatten]] inline void for_lanes(Index size, Body body) {
  Index first = 0;
  for (; first + kLanes <= size; first += kLanes) body(first, kLanes);
  if (first < size) body(first, size % kLanes);
}

/// Starts fetching `count` floats into the second-level cache.
inline void prefetch(const float* from, Index count) {
  for (Index i = 0; i < count; i += kLine) __builtin_prefetch(from + i, 0, 2);
}

/// Adds the halves of the register until one lane is left.
inline float sum(Vec value) {
  using Quad [[gnu::vector_size(16)]] = float;
  Quad quads[kLanes / 4];
  std::memcpy(quads, &value, sizeof value);
  for (Index half = kLanes / 8; half > 0; half /= 2) {
    for (Index i = 0; i < half; ++i) quads[i] += quads[i + half];
  }
  return (quads[0][0] + quads[0][2]) + (quads[0][1] + quads[0][3]);
}

inline float dot(const float* a, const float* b, Index size) {
  Vec even{};  // two chains hide the latency of a multiply-add
  Vec odd{};
  Index i = 0;
  for (; i + 2 * kLanes <= size; i += 2 * kLanes) {
    even += load(a + i) * load(b + i);
    odd += load(a + i + kLanes) * load(b + i + kLanes);
  }
  for_lanes(size - i, [&](Index j, Index count) { even += load(a + i + j, count) * load(b + i + j, count); });
  return sum(even + odd);
}

/// The larger of each pair of lanes, and `value` where either is NaN.
inline Vec at_least(Vec value, Vec bound) {
  return bound > value ? bound : value;
}

inline Vec at_most(Vec value, Vec bound) {
  return bound < value ? bound : value;
}

inline Vec sqrt(Vec value) {
  Vec root;
  for (Index lane = 0; lane < kLanes; ++lane) root[lane] = __builtin_sqrtf(value[lane]);
  return root;
}

/// e^x = 2^n e^r, with n = round(x / ln 2) and Taylor's series for |r| <= ln 2 / 2. The relative error is
/// 2e-7, plus what a rounding of x would cause. It is exactly 0 up to x = -88, and stays finite by treating
/// larger x than 88 as 88.
inline Vec exp(Vec x) {
  // Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits; 127 is the exponent's bias.
  constexpr float kRounder = 0x1.8p23F + 127;
  using Bits [[gnu::vector_size(sizeof(Vec))]] = std::uint32_t;
  x = at_most(at_least(x, broadcast(-88)), broadcast(88));
  const Vec rounded = x * std::numbers::log2e_v<float> + kRounder;
  const Vec n = rounded - kRounder;
  const Vec r = x - n * std::numbers::ln2_v<float>;
  Vec series = broadcast(1.0F / 720);
  for (const float term : {1.0F / 120, 1.0F / 24, 1.0F / 6, 1.0F / 2, 1.0F, 1.0F}) series = series * r + term;
  return series * std::bit_cast<Vec>(std::bit_cast<Bits>(rounded) << 23);
}

inline Vec sigmoid(Vec x) {
  return 1.0F / (1.0F + exp(-x));
}

/// To an absolute error of about 2e-7.
inline Vec tanh(Vec x) {
  return 2.0F / (1.0F + exp(-2.0F * x)) - 1.0F;
}

/// log(1 + e^x) = -log sigmoid(-x), as max(x, 0) + log(1 + y) with y = e^-|x|. The logarithm is the series of
/// 2 atanh(s) for s = y / (2 + y) <= 1/3.
inline Vec softplus(Vec x) {
  const Vec y = exp(at_most(x, -x));
  const Vec s = y / (2.0F + y);
  Vec series = broadcast(2.0F / 13);
  for (const float term : {2.0F / 11, 2.0F / 9, 2.0F / 7, 2.0F / 5, 2.0F / 3, 2.0F}) {
    series = series * (s * s) + term;
  }
  return at_least(x, Vec{}) + s * series;
}

}  // namespace carl::cpu
