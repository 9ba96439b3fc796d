// Arithmetic on single rows, for the host's finishing of vectors.
#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include "sampler/schema.h"

namespace carl {

/// No edge weighs less, so that a weighted sum of unit vectors still has a direction.
inline constexpr float kLeastWeight = 1e-35F;

/// to += scale * from
void add_scaled(std::span<float> to, float scale, std::span<const float> from);

/// to += weights * rows, for rows that lie end to end and are as long as `to`.
void add_weighted_rows(std::span<float> to, std::span<const float> weights, std::span<const float> rows);

/// to += the sum of weights[i] * row nodes[i] of the table, whose rows are as long as `to`.
void add_gathered_rows(std::span<float> to, std::span<const float> weights, std::span<const NodeId> nodes,
                       std::span<const float> table);

float dot(std::span<const float> a, std::span<const float> b);
/// With each of some rows that lie end to end, and are as long as the vector.
void dot_with_each_row(std::span<const float> rows, std::span<const float> vector, std::span<float> products);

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
float cosine_of(std::span<const float> a, std::span<const float> b);

/// A zero vector stays zero.
void set_length(std::span<float> vector, float length = 1);

}  // namespace carl
