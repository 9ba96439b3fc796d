#include "kernels/cpu/row_sum.h"

namespace carl::cpu {
namespace {

/// Sums as many strips of Width registers as fit from column `col` on, and returns the column after them.
template <Index Width>
Index sum_strips(const Term* terms, Index count, Index col, Span<float> out, Write write) {
  for (; col + Width * kLanes <= out.size; col += Width * kLanes) {
    Vec sums[Width] = {};
    for (Index e = 0; e < count; ++e) {
#pragma GCC unroll 8
      for (Index i = 0; i < Width; ++i) sums[i] += terms[e].weight * load(terms[e].row + col + i * kLanes);
    }
#pragma GCC unroll 8
    for (Index i = 0; i < Width; ++i) {
      float* const to = out.data + col + i * kLanes;
      store(to, write == Write::add ? sums[i] + load(to) : sums[i]);
    }
  }
  return col;
}

/// The columns from `col` on, which are fewer than a register. It loads the last whole register of each row,
/// where there is one, and drops the lanes that are already done.
void sum_rest(const Term* terms, Index count, Index col, Span<float> out, Write write) {
  const Index lanes = std::min(kLanes, out.size);
  const Index start = out.size - lanes;
  Vec sums{};
  for (Index e = 0; e < count; ++e) sums += terms[e].weight * load(terms[e].row + start, lanes);
  if (write == Write::add) sums += load(out.data + start, lanes);
  for (Index j = col; j < out.size; ++j) out.data[j] = sums[j - start];
}

}  // namespace

void sum_terms(const Term* terms, Index count, Span<float> out, Write write) {
  Index col = sum_strips<8>(terms, count, 0, out, write);
  if (col == out.size) return;
  col = sum_strips<4>(terms, count, col, out, write);
  col = sum_strips<2>(terms, count, col, out, write);
  col = sum_strips<1>(terms, count, col, out, write);
  if (col < out.size) sum_rest(terms, count, col, out, write);
}

}  // namespace carl::cpu
