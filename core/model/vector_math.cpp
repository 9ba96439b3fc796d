#include "core/model/vector_math.h"

#include "sampler/widest_simd.h"

namespace carl {
namespace {

// No load assumes alignment, so a sum's order depends only on the length of the vectors.
constexpr std::size_t kSixteen = 16;
using Sixteen [[gnu::vector_size(kSixteen * sizeof(float)), gnu::aligned(alignof(float))]] = float;
static_assert(alignof(Sixteen) == alignof(float));  // clang would ignore the attribute after `= float`

float inline_dot(const float* a, const float* b, std::size_t size) {
  Sixteen sums{};
  std::size_t i = 0;
  for (; i + kSixteen <= size; i += kSixteen)
    sums += *reinterpret_cast<const Sixteen*>(a + i) * *reinterpret_cast<const Sixteen*>(b + i);
  const auto eight = __builtin_shufflevector(sums, sums, 0, 1, 2, 3, 4, 5, 6, 7) +
                     __builtin_shufflevector(sums, sums, 8, 9, 10, 11, 12, 13, 14, 15);
  const auto four =
      __builtin_shufflevector(eight, eight, 0, 1, 2, 3) + __builtin_shufflevector(eight, eight, 4, 5, 6, 7);
  float sum = (four[0] + four[2]) + (four[1] + four[3]);
  for (; i < size; ++i) sum += a[i] * b[i];
  return sum;
}

}  // namespace

CARL_WIDEST_SIMD void add_scaled(std::span<float> to, float scale, std::span<const float> from) {
  for (std::size_t i = 0; i < to.size(); ++i) to[i] += scale * from[i];
}

CARL_WIDEST_SIMD void add_weighted_rows(std::span<float> to, std::span<const float> weights,
                                        std::span<const float> rows) {
  std::size_t col = 0;
  for (; col + kSixteen <= to.size(); col += kSixteen) {
    Sixteen sums = *reinterpret_cast<const Sixteen*>(&to[col]);
    for (std::size_t row = 0; row < weights.size(); ++row)
      sums += weights[row] * *reinterpret_cast<const Sixteen*>(&rows[row * to.size() + col]);
    *reinterpret_cast<Sixteen*>(&to[col]) = sums;
  }
  for (; col < to.size(); ++col) {
    for (std::size_t row = 0; row < weights.size(); ++row)
      to[col] += weights[row] * rows[row * to.size() + col];
  }
}

CARL_WIDEST_SIMD void add_gathered_rows(std::span<float> to, std::span<const float> weights,
                                        std::span<const NodeId> nodes, std::span<const float> table) {
  constexpr std::size_t kAhead = 4;  // rows that are fetched while one is added
  const std::size_t cols = to.size();
  const auto row_of = [&](std::size_t i) { return table.data() + nodes[i] * cols; };
  std::size_t i = 0;
  for (; i + kAhead <= nodes.size(); i += kAhead) {
    for (std::size_t next = i + kAhead; next < std::min(i + 2 * kAhead, nodes.size()); ++next) {
      for (std::size_t col = 0; col < cols; col += kSixteen) __builtin_prefetch(row_of(next) + col);
    }
    const std::array rows{row_of(i), row_of(i + 1), row_of(i + 2), row_of(i + 3)};
    const std::array factors{weights[i], weights[i + 1], weights[i + 2], weights[i + 3]};
#pragma omp simd
    for (std::size_t col = 0; col < cols; ++col)
      to[col] += (factors[0] * rows[0][col] + factors[1] * rows[1][col]) +
                 (factors[2] * rows[2][col] + factors[3] * rows[3][col]);
  }
  for (; i < nodes.size(); ++i) {
    const float weight = weights[i];
    const float* const row = row_of(i);
#pragma omp simd
    for (std::size_t col = 0; col < cols; ++col) to[col] += weight * row[col];
  }
}

CARL_WIDEST_SIMD float dot(std::span<const float> a, std::span<const float> b) {
  return inline_dot(a.data(), b.data(), a.size());
}

CARL_WIDEST_SIMD void dot_with_each_row(std::span<const float> rows, std::span<const float> vector,
                                        std::span<float> products) {
  for (std::size_t row = 0; row < products.size(); ++row)
    products[row] = inline_dot(rows.data() + row * vector.size(), vector.data(), vector.size());
}

CARL_WIDEST_SIMD float cosine_of(std::span<const float> a, std::span<const float> b) {
  const float lengths = std::sqrt(inline_dot(a.data(), a.data(), a.size())) *
                        std::sqrt(inline_dot(b.data(), b.data(), a.size()));
  return lengths > 0 ? inline_dot(a.data(), b.data(), a.size()) / lengths : 0;
}

CARL_WIDEST_SIMD void set_length(std::span<float> vector, float length) {
  const float scale = length * inverse_length(vector);
  for (float& value : vector) value *= scale;
}

}  // namespace carl
