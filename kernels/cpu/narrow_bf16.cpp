// Products in bf16. Two neighbours along the depth share the 32 bits of one float, so a product is the usual
// one over half of the depth, with another multiply-add. An odd depth ends with a zero in both operands.
#include <utility>

#include "kernels/cpu/bf16.h"
#include "kernels/cpu/narrow.h"
#include "kernels/cpu/tiles.h"

namespace carl::cpu {
namespace {

Vec multiply_add_pairs(Vec sum, const float* left, Vec right) {
  std::uint32_t pair = 0;
  std::memcpy(&pair, left, sizeof pair);
  return add_pair_products(sum, Words{} + pair, std::bit_cast<Words>(right));
}

template <std::size_t... Place>
Halves interleave(Halves halves, std::index_sequence<Place...> /*places*/) {
  return __builtin_shufflevector(halves, halves, (Place / 2 + Place % 2 * kLanes)...);
}

/// Pairs row k with row k + 1, for each even k, into row k / 2 of `out`, which may be `in`. Rows of `out` are
/// written in whole registers.
void pair_rows(ConstBlock in, Index depth, Index cols, Block out) {
  for (Index k = 0; k < depth; k += 2) {
    for_lanes(cols, [=](Index j, Index n) {
      const Halves halves =
          round_to_halves(load(in.row(k) + j, n), k + 1 < depth ? load(in.row(k + 1) + j, n) : Vec{});
      store(out.row(k / 2) + j,
            std::bit_cast<Vec>(interleave(halves, std::make_index_sequence<2 * kLanes>())));
    });
  }
}

/// Pairs the neighbours within a row.
void pair_columns(const float* in, Index depth, float* out) {
  const auto pair = [=](Index k, Vec first, Vec second) {
    store(out + k / 2, std::bit_cast<Vec>(round_to_halves(first, second)));
  };
  Index k = 0;
  for (; k + 2 * kLanes <= depth; k += 2 * kLanes) pair(k, load(in + k), load(in + k + kLanes));
  const Index rest = depth - k;
  if (rest > 0)
    pair(k, load(in + k, std::min(rest, kLanes)),
         rest > kLanes ? load(in + k + kLanes, rest - kLanes) : Vec{});
}

}  // namespace

const char* narrow_name() {
  return kBf16Name;
}

NarrowLeft narrow(const Left& left, Index rows, Index depth, Scratch& scratch) {
  const Index pairs = divide_up(depth, 2);
  if (left.depth_stride != 1) {
    const Block out{scratch.take<float>(pairs * skewed(rows)), skewed(rows)};
    pair_rows({left.data, left.depth_stride}, depth, rows, out);
    return {Left::transposed(out)};
  }
  const Block out{scratch.take<float>(rows * skewed(pairs)), skewed(pairs)};
  for (Index i = 0; i < rows; ++i) pair_columns(left.from(i).data, depth, out.row(i));
  return {Left::plain(out)};
}

void narrow(const Panels& right, Index depth, Index cols) {
  for (Index col = 0; col < cols; col += kPanel) {
    const Block panel{right.at(0, col), right.depth_stride};
    pair_rows(panel, depth, kPanel, panel);
  }
}

void narrow_product(const NarrowLeft& left, const Panels& right, const ProductShape& shape, Block out,
                    Write write, Lookahead* lookahead) {
  tiled_product<multiply_add_pairs>(left.words, right, {shape.rows, divide_up(shape.depth, 2), shape.cols},
                                    out, write, lookahead);
}

void narrow_multiply(Team team, Input left, Input right, Transpose transpose, Output out, Write write) {
  constexpr Index kStrip = 48;   // rows of the result in one piece
  constexpr Index kDepth = 256;  // multiplied at a time, so that a panel stays in cache
  if (out.empty()) return;
  const Index depth = transpose == Transpose::left ? left.rows : left.cols;
  const Index width = round_up(out.cols, kPanel);
  const auto panels = Panels::packed(team.scratch.take<float>(depth * width), depth);
  if (transpose == Transpose::right) pack_transposed(right, panels);
  team.for_ranges(depth, kDepth, [&](Index first, Index last) {
    if (transpose != Transpose::right) pack(right.slice(first, last - first), panels.from(first, 0));
    narrow(panels.from(first, 0), last - first, width);
  });

  const ConstBlock whole{left.data, left.cols};
  team.for_each(divide_up(out.rows, kStrip), [&](Index piece, Scratch scratch) {
    const Index first = piece * kStrip;
    const Index rows = std::min(kStrip, out.rows - first);
    const Block sums{scratch.take<float>(rows * width), width};
    std::fill_n(sums.data, rows * width, 0.0F);
    for (Index i = 0; i < rows && write == Write::add; ++i)
      std::copy_n(out.row(first + i), out.cols, sums.row(i));
    for (Index k = 0; k < depth; k += kDepth) {
      narrow_product(transpose == Transpose::left ? Left::transposed(whole.from(k, first))
                                                  : Left::plain(whole.from(first, k)),
                     scratch, panels.from(k, 0), {rows, std::min(kDepth, depth - k), width}, sums,
                     Write::add);
    }
    for (Index i = 0; i < rows; ++i) std::copy_n(sums.row(i), out.cols, out.row(first + i));
  });
}

}  // namespace carl::cpu
