#include "kernels/cpu/product.h"

#include <algorithm>

#include "kernels/cpu/tiles.h"

namespace carl::cpu {
namespace {

Vec multiply_add(Vec sum, const float* left, Vec right) {
  return sum + *left * right;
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
  tiled_product<multiply_add>(left, right, shape, out, write, lookahead);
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
