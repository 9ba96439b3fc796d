// General matrix products: Eigen's, one block of the result to a piece.

#if defined(__AVX512F__) && !defined(__clang__)
// GCC 12 warns, wrongly, inside its own intrinsics where Eigen uses them.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif

#include <Eigen/Core>
#include <algorithm>

#include "kernels/cpu/backend.h"

namespace carl::cpu {
namespace {

using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using View = Eigen::Map<RowMajor, Eigen::Unaligned, Eigen::OuterStride<>>;
using ConstView = Eigen::Map<const RowMajor, Eigen::Unaligned, Eigen::OuterStride<>>;

struct Range {
  Index first;
  Index count;
};

/// A length cut into nearly equal parts of at most `limit`, on multiples of the widest register tile.
class Cut {
 public:
  Cut(Index length, Index limit)
      : length_(length), step_(round_up(divide_up(length, divide_up(length, limit)), 48)) {}

  [[nodiscard]] Index parts() const { return divide_up(length_, step_); }
  Range operator[](Index part) const { return {part * step_, std::min(step_, length_ - part * step_)}; }

 private:
  Index length_;
  Index step_;
};

struct Operands {
  Input left;
  Input right;
  Transpose transpose;
};

ConstView view(Input matrix, Range rows, Range cols) {
  return {matrix.row(rows.first) + cols.first, rows.count, cols.count, Eigen::OuterStride<>(matrix.cols)};
}

void multiply_block(const Operands& in, Range rows, Range depth, Range cols, Output out, Write write) {
  View block(out.row(rows.first) + cols.first, rows.count, cols.count, Eigen::OuterStride<>(out.cols));
  if (write == Write::overwrite) {
    for (Index i = 0; i < rows.count; ++i) std::fill_n(&block(i, 0), cols.count, 0.0F);
  }
  if (in.transpose == Transpose::left) {
    block.noalias() += view(in.left, depth, rows).transpose() * view(in.right, depth, cols);
  } else if (in.transpose == Transpose::right) {
    block.noalias() += view(in.left, rows, depth) * view(in.right, cols, depth).transpose();
  } else {
    block.noalias() += view(in.left, rows, depth) * view(in.right, depth, cols);
  }
}

}  // namespace

void multiply(Team team, Input left, Input right, Transpose transpose, Output out, Write write) {
  // Eigen packs both operands of every block, which a block of this size repays.
  constexpr Index kBlockRows = 192;
  constexpr Index kBlockCols = 384;
  // A result of few blocks, such as a weight gradient, is also cut along the depth, into partial products.
  constexpr Index kWantedPieces = 16;
  constexpr Index kLeastDepth = 384;

  if (out.empty()) return;
  const Index depth = transpose == Transpose::left ? left.rows : left.cols;
  if (depth == 0) {
    if (write == Write::overwrite) std::fill_n(out.data, out.size(), 0.0F);
    return;
  }
  const Cut rows(out.rows, kBlockRows);
  const Cut cols(out.cols, kBlockCols);
  const Index blocks = rows.parts() * cols.parts();
  const Cut layers(depth, std::max(kLeastDepth, divide_up(depth, divide_up(kWantedPieces, blocks))));
  const Output partial = team.scratch.matrix(layers.parts() - 1, out.size());

  team.for_each(blocks * layers.parts(), [&](Index piece, Scratch) {
    const Index layer = piece / blocks;
    const Index block = piece % blocks;
    const Output target = layer == 0 ? out : Output{partial.row(layer - 1), out.rows, out.cols};
    multiply_block({left, right, transpose}, rows[block / cols.parts()], layers[layer],
                   cols[block % cols.parts()], target, layer == 0 ? write : Write::overwrite);
  });
  if (partial.empty()) return;
  team.for_ranges(out.size(), Team::rows_per_piece(partial.rows) * 4, [&](Index first, Index last) {
    for (Index layer = 0; layer < partial.rows; ++layer) {
      for (Index i = first; i < last; ++i) out.data[i] += partial.row(layer)[i];
    }
  });
}

}  // namespace carl::cpu
