// Borrowed views of a back end's memory. The host never reads through them: it uses upload and download.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace carl {

/// Sizes and offsets. Row numbers stored in arrays are 32 bits wide; arithmetic on them is not.
using Index = std::int64_t;

constexpr Index divide_up(Index count, Index unit) {
  return (count + unit - 1) / unit;
}

constexpr Index round_up(Index count, Index unit) {
  return divide_up(count, unit) * unit;
}

constexpr Index float_bytes(Index rows, Index cols = 1) {
  return rows * cols * Index{sizeof(float)};
}

/// The next of a few sizes, eight between two powers of two, so that similar batches share one shape.
constexpr Index round_size(Index count) {
  const auto power = static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(count)));
  return round_up(count, power > 64 ? power / 8 : 8);
}

template <class T>
struct Span {
  T* data = nullptr;
  Index size = 0;

  [[nodiscard]] bool empty() const { return size == 0; }
  [[nodiscard]] Span slice(Index first, Index count) const { return {data + first, count}; }
  operator Span<const T>() const
    requires(!std::is_const_v<T>)
  {
    return {data, size};
  }
};

/// Row-major, with no padding between rows and no promise of alignment beyond T's own.
template <class T>
struct Matrix {
  T* data = nullptr;
  Index rows = 0;
  Index cols = 0;

  [[nodiscard]] Index size() const { return rows * cols; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] T* row(Index i) const { return data + i * cols; }
  [[nodiscard]] Matrix slice(Index first, Index count) const { return {row(first), count, cols}; }
  [[nodiscard]] Span<T> flat() const { return {data, size()}; }
  operator Matrix<const T>() const
    requires(!std::is_const_v<T>)
  {
    return {data, rows, cols};
  }
};

using Input = Matrix<const float>;
using Output = Matrix<float>;
using Indices = Span<const std::int32_t>;

/// A sparse matrix by rows: row i holds the entries offsets[i] to offsets[i + 1] - 1, and offsets[0] is 0.
struct SparseRows {
  Indices offsets;
  Indices columns;
  Span<const float> values;

  [[nodiscard]] Index rows() const { return offsets.size - 1; }
};

}  // namespace carl
