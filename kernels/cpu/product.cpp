#include "kernels/cpu/product.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "kernels/cpu/tiles.h"

namespace carl::cpu {
namespace {

Vec multiply_add(Vec sum, const float* left, Vec right) {
  return sum + *left * right;
}

/// The side of a square that is transposed in registers. AVX2 shuffles cheaply only within four lanes.
constexpr Index kSide = kLanes == 16 ? 16 : 4;
using Line [[gnu::vector_size(kSide * sizeof(float))]] = float;

/// a[First], b[First], a[First + 1], b[First + 1] and so on.
template <int First, int... Lane>
Line interleave(Line a, Line b, std::integer_sequence<int, Lane...> /*lanes*/) {
  return __builtin_shufflevector(a, b, (First + Lane / 2 + Lane % 2 * kSide)...);
}

/// Each round interleaves the upper rows with the lower, which moves one bit of a row's index to the
/// column's.
void transpose_square(ConstBlock in, Block out) {
  constexpr std::make_integer_sequence<int, kSide> kAll;
  std::array<Line, kSide> rows;
#pragma GCC unroll 16
  for (Index i = 0; i < kSide; ++i) std::memcpy(&rows[i], in.row(i), sizeof(Line));
#pragma GCC unroll 4
  for (Index bit = 1; bit < kSide; bit *= 2) {
    const std::array<Line, kSide> before = rows;
#pragma GCC unroll 8
    for (Index i = 0; i < kSide / 2; ++i) {
      rows[2 * i] = interleave<0>(before[i], before[i + kSide / 2], kAll);
      rows[2 * i + 1] = interleave<kSide / 2>(before[i], before[i + kSide / 2], kAll);
    }
  }
#pragma GCC unroll 16
  for (Index i = 0; i < kSide; ++i) std::memcpy(out.row(i), &rows[i], sizeof(Line));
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
  const Index whole_rows = rows - rows % kSide;
  const Index whole_cols = cols - cols % kSide;
  for (Index i = 0; i < whole_rows; i += kSide) {
    for (Index j = 0; j < whole_cols; j += kSide) transpose_square(in.from(i, j), out.from(j, i));
  }
  for (Index i = 0; i < rows; ++i) {
    for (Index j = i < whole_rows ? whole_cols : 0; j < cols; ++j) out.row(j)[i] = in.row(i)[j];
  }
}

}  // namespace carl::cpu
