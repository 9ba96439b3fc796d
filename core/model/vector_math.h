// Arithmetic on single rows, for the host's finishing of vectors.
#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>

namespace carl {

/// No edge weighs less, so that a weighted sum of unit vectors still has a direction.
inline constexpr float kLeastWeight = 1e-35F;

/// to += scale * from
inline void add_scaled(std::span<float> to, float scale, std::span<const float> from) {
  for (std::size_t i = 0; i < to.size(); ++i) to[i] += scale * from[i];
}

inline float dot(std::span<const float> a, std::span<const float> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F);
}

/// 1 / |vector|, or zero for a zero vector.
inline float inverse_length(std::span<const float> vector) {
  constexpr float kLeastSquares = 1e-30F;  // below it, a float's squares start to vanish
  if (const float squares = dot(vector, vector); !(squares < kLeastSquares))
    return squares > 0 ? 1 / std::sqrt(squares) : 0;
  double squares = 0;
  for (const double value : vector) squares += value * value;
  return std::sqrt(squares) > std::numeric_limits<float>::min() ? static_cast<float>(1 / std::sqrt(squares))
                                                                : 0;
}

/// Zero if either is zero.
inline float cosine_of(std::span<const float> a, std::span<const float> b) {
  // Independent sums, which the compiler keeps in SIMD registers.
  constexpr std::size_t kLanes = 8;
  std::array<float, kLanes> ab{}, aa{}, bb{};
  const auto add = [&](std::size_t i, std::size_t lane) {
    ab[lane] += a[i] * b[i];
    aa[lane] += a[i] * a[i];
    bb[lane] += b[i] * b[i];
  };
  std::size_t i = 0;
  for (; i + kLanes <= a.size(); i += kLanes) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) add(i + lane, lane);
  }
  for (; i < a.size(); ++i) add(i, 0);
  const auto sum = [](const auto& lanes) { return std::accumulate(lanes.begin(), lanes.end(), 0.0F); };
  const float lengths = std::sqrt(sum(aa)) * std::sqrt(sum(bb));
  return lengths > 0 ? sum(ab) / lengths : 0;
}

/// A zero vector stays zero.
inline void set_length(std::span<float> vector, float length = 1) {
  const float scale = length * inverse_length(vector);
  for (float& value : vector) value *= scale;
}

}  // namespace carl
