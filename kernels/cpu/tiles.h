// The loops of a small product, for any kind of multiply-add.
#pragma once

#include <array>

#include "kernels/cpu/product.h"

namespace carl::cpu {

/// sum + (the word at `left`, in every lane) * right
using MultiplyAdd = Vec (*)(Vec sum, const float* left, Vec right);

/// Rows x kPanel values of the product, held in registers over the whole depth.
template <MultiplyAdd Step, Index Rows>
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
      const float* const word = left.data + i * left.row_stride + k * left.depth_stride;
      low[i] = Step(low[i], word, right_low);
      high[i] = Step(high[i], word, right_high);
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
template <MultiplyAdd Step, Index Rows>
void multiply_tiles(Left left, Panels right, ProductShape shape, Block out, Write write,
                    Lookahead* lookahead) {
  const float* panel = right.data;
  for (Index col = 0; col < shape.cols; col += kPanel, panel += right.panel_stride) {
    for (Index row = 0; row < shape.rows; row += Rows) {
      if (lookahead != nullptr) lookahead->fetch_some();
      multiply_tile<Step, Rows>(left.from(row), panel, right.depth_stride, shape.depth, out.from(row, col),
                                write);
    }
  }
}

template <MultiplyAdd Step>
void tiled_product(const Left& left, const Panels& right, const ProductShape& shape, Block out, Write write,
                   Lookahead* lookahead) {
  static constexpr std::array kByHeight{multiply_tiles<Step, 1>, multiply_tiles<Step, 2>,
                                        multiply_tiles<Step, 3>, multiply_tiles<Step, 4>,
                                        multiply_tiles<Step, 5>, multiply_tiles<Step, 6>};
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

}  // namespace carl::cpu
