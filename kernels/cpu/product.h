// Small matrix products on one thread, for operands that are already in cache.
//
// A general library packs both operands on every call. The GRU multiplies the same weights by a dozen rows
// at every time step, and a skip-gram's matrices are hardly larger than a register tile, so here the caller
// packs once, or not at all.
#pragma once

#include "kernels/backend.h"
#include "kernels/cpu/lookahead.h"
#include "kernels/cpu/simd.h"

namespace carl::cpu {

/// The register tile: 12 sums, two operands and a broadcast fit in 16 registers.
inline constexpr Index kTileRows = 6;
inline constexpr Index kPanel = 2 * kLanes;

/// A row-major matrix within a wider one.
template <class T>
struct Strided {
  T* data = nullptr;
  Index stride = 0;

  [[nodiscard]] T* row(Index i) const { return data + i * stride; }
  [[nodiscard]] Strided from(Index i, Index j) const { return {row(i) + j, stride}; }
  operator Strided<const T>() const
    requires(!std::is_const_v<T>)
  {
    return {data, stride};
  }
};
using Block = Strided<float>;
using ConstBlock = Strided<const float>;

/// A stride of an odd number of cache lines, so that the rows of a column fall in different cache sets.
constexpr Index skewed(Index cols) {
  return (divide_up(cols, kLine) | 1) * kLine;
}

/// A left operand, read one value at a time and so in any layout.
struct Left {
  const float* data;
  Index row_stride;
  Index depth_stride;

  static Left plain(ConstBlock block) { return {block.data, block.stride, 1}; }
  static Left transposed(ConstBlock block) { return {block.data, 1, block.stride}; }

  [[nodiscard]] Left from(Index row) const { return {data + row * row_stride, row_stride, depth_stride}; }
};

/// A right operand, in panels of kPanel columns.
struct Panels {
  float* data = nullptr;
  Index panel_stride = 0;
  Index depth_stride = 0;

  /// Each panel in one run of depth * kPanel values.
  static Panels packed(float* data, Index depth) { return {data, depth * kPanel, kPanel}; }
  static Panels plain(Block block) { return {block.data, kPanel, block.stride}; }

  /// Row k, at a column that is a multiple of kLanes.
  [[nodiscard]] float* at(Index k, Index col) const {
    return data + col / kPanel * panel_stride + k * depth_stride + col % kPanel;
  }
  /// `col` starts a panel.
  [[nodiscard]] Panels from(Index k, Index col) const { return {at(k, col), panel_stride, depth_stride}; }
};

struct ProductShape {
  Index rows;
  Index depth;
  Index cols;  ///< a multiple of kPanel
};

/// out = left * right. Each value is summed in the order of the depth, whichever rows lie beside it.
void product(const Left& left, const Panels& right, const ProductShape& shape, Block out, Write write,
             Lookahead* lookahead = nullptr);

/// Copies a row, and then zeros up to a whole number of panels.
inline void copy_padded(const float* from, Index cols, float* to) {
  for_lanes(cols, [=](Index j, Index count) { store(to + j, load(from + j, count)); });
  if (round_up(cols, kLanes) % kPanel != 0) store(to + round_up(cols, kLanes), Vec{});
}

/// Copies a matrix into panels, and fills the last one with zeros.
void pack(Input in, const Panels& out);
/// The same for the transpose of `in`.
void pack_transposed(Input in, const Panels& out);

/// out(j, i) = in(i, j), for `in` of rows x cols.
void transpose(ConstBlock in, Index rows, Index cols, Block out);

}  // namespace carl::cpu
