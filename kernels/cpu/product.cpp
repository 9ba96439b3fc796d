#include "kernels/cpu/product.h"

#include <algorithm>
#include <array>

namespace carl::cpu {
namespace {

/// Rows x kPanel values of the product, held in registers over the whole depth.
template <Index Rows>
[[gnu::always_inline]] inline void multiply_tile(Left left, const float* right, Index right_stride,
                                                 Index depth, Block out, Write write) {
  Vec low[Rows] = {};
  Vec high[Rows] = {};
#pragma GCC unroll 2
  for (Index k = 0; k < depth; ++k) {
    const Vec right_low = load(right + k * right_stride);
    const Vec right_high = load(right + k * right_stride + kLanes);
#pragma GCC unroll 6
    for (Index i = 0; i < Rows; ++i) {
      const float value = left.data[i * left.row_stride + k * left.depth_stride];
      low[i] += value * right_low;
      high[i] += value * right_high;
    }
  }
#pragma GCC unroll 6
  for (Index i = 0; i < Rows; ++i) {
    float* const row = out.row(i);
    store(row, write == Write::add ? low[i] + load(row) : low[i]);
    store(row + kLanes, write == Write::add ? high[i] + load(row + kLanes) : high[i]);
  }
}

/// The product for a number of rows that is a multiple of Rows. A panel serves every tile while it is in
/// cache.
template <Index Rows>
void multiply_tiles(Left left, Panels right, ProductShape shape, Block out, Write write,
                    Lookahead* lookahead) {
  const float* panel = right.data;
  for (Index col = 0; col < shape.cols; col += kPanel, panel += right.panel_stride) {
    for (Index row = 0; row < shape.rows; row += Rows) {
      if (lookahead != nullptr) lookahead->fetch_some();
      multiply_tile<Rows>(left.from(row), panel, right.depth_stride, shape.depth, out.from(row, col), write);
    }
  }
}

/// Four lanes are the width that every instruction set shuffles cheaply.
void transpose_4x4(ConstBlock in, Block out) {
  using Quad [[gnu::vector_size(16), gnu::aligned(alignof(float))]] = float;
  const auto row = [&](Index i) -> Quad { return *reinterpret_cast<const Quad*>(in.row(i)); };
  const Quad top_left = __builtin_shufflevector(row(0), row(1), 0, 4, 1, 5);
  const Quad top_right = __builtin_shufflevector(row(0), row(1), 2, 6, 3, 7);
  const Quad bottom_left = __builtin_shufflevector(row(2), row(3), 0, 4, 1, 5);
  const Quad bottom_right = __builtin_shufflevector(row(2), row(3), 2, 6, 3, 7);
  *reinterpret_cast<Quad*>(out.row(0)) = __builtin_shufflevector(top_left, bottom_left, 0, 1, 4, 5);
  *reinterpret_cast<Quad*>(out.row(1)) = __builtin_shufflevector(top_left, bottom_left, 2, 3, 6, 7);
  *reinterpret_cast<Quad*>(out.row(2)) = __builtin_shufflevector(top_right, bottom_right, 0, 1, 4, 5);
  *reinterpret_cast<Quad*>(out.row(3)) = __builtin_shufflevector(top_right, bottom_right, 2, 3, 6, 7);
}

}  // namespace

void product(const Left& left, const Panels& right, const ProductShape& shape, Block out, Write write,
             Lookahead* lookahead) {
  static constexpr std::array kByHeight{multiply_tiles<1>, multiply_tiles<2>, multiply_tiles<3>,
                                        multiply_tiles<4>, multiply_tiles<5>, multiply_tiles<6>};
  static_assert(kByHeight.size() == kTileRows);
  if (shape.rows == 0) return;
  // Heights differ by at most one, because a tile of under four rows cannot hide a multiply-add's latency.
  const Index tiles = divide_up(shape.rows, kTileRows);
  const Index height = divide_up(shape.rows, tiles);
  const Index short_rows = (tiles * height - shape.rows) * (height - 1);
  const Index tall_rows = shape.rows - short_rows;
  kByHeight[height - 1](left, right, {tall_rows, shape.depth, shape.cols}, out, write, lookahead);
  if (short_rows == 0) return;
  kByHeight[height - 2](left.from(tall_rows), right, {short_rows, shape.depth, shape.cols},
                        out.from(tall_rows, 0), write, lookahead);
}

void pack(Input in, const Panels& out) {
  for (Index first = 0; first < in.cols; first += kPanel) {
    const Block panel{out.at(0, first), out.depth_stride};
    const Index count = std::min(kPanel, in.cols - first);
    for (Index k = 0; k < in.rows; ++k) copy_padded(in.row(k) + first, count, panel.row(k));
  }
}

void pack_transposed(Input in, const Panels& out) {
  for (Index first = 0; first < in.rows; first += kPanel) {
    const Block panel{out.at(0, first), out.depth_stride};
    const Index count = std::min(kPanel, in.rows - first);
    if (count < kPanel) {
      for (Index k = 0; k < in.cols; ++k) std::fill_n(panel.row(k), kPanel, 0.0F);
    }
    transpose({in.row(first), in.cols}, count, in.cols, panel);
  }
}

void transpose(ConstBlock in, Index rows, Index cols, Block out) {
  const Index whole_rows = rows - rows % 4;
  const Index whole_cols = cols - cols % 4;
  for (Index i = 0; i < whole_rows; i += 4) {
    for (Index j = 0; j < whole_cols; j += 4) transpose_4x4(in.from(i, j), out.from(j, i));
  }
  for (Index i = 0; i < rows; ++i) {
    for (Index j = i < whole_rows ? whole_cols : 0; j < cols; ++j) out.row(j)[i] = in.row(i)[j];
  }
}

}  // namespace carl::cpu
