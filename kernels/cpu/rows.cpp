// Operations that treat each row by itself.
#include <algorithm>
#include <cmath>

#include "kernels/cpu/backend.h"

namespace carl::cpu {
namespace {

/// Rows fetched ahead of their use, to cover the latency of main memory.
constexpr Index kAhead = 4;

float inverse_length(const float* row, Index cols) {
  return 1 / std::sqrt(dot(row, row, cols) + Backend::kLengthFloor);
}

}  // namespace

void CpuBackend::fill_uniform(Span<float> out, float bound, RandomKey key) {
  static_assert(Team::kGrain % 4 == 0, "a piece starts a Philox block");
  team().for_ranges(out.size, Team::kGrain, [&](Index first, Index last) {
    for (Index i = first; i < last; i += 4) {
      const PhiloxBlock words = key.block(i / 4);
      for (Index j = 0; j < std::min<Index>(4, last - i); ++j) {
        out.data[i + j] = bound * (2 * unit_float(words[j]) - 1);
      }
    }
  });
}

void CpuBackend::gather_rows(Input table, Indices rows, Output out) {
  team().for_rows(rows.size, out.cols, [&](Index i) {
    if (i + kAhead < rows.size) prefetch(table.row(rows.data[i + kAhead]), out.cols);
    std::copy_n(table.row(rows.data[i]), out.cols, out.row(i));
  });
}

void CpuBackend::scatter_rows(Input in, Indices rows, Output table) {
  team().for_rows(rows.size, in.cols, [&](Index i) {
    if (i + kAhead < rows.size) prefetch(table.row(rows.data[i + kAhead]), in.cols);
    const float* const from = in.row(i);
    float* const to = table.row(rows.data[i]);
    for_lanes(in.cols, [=](Index j, Index n) { store(to + j, load(to + j, n) + load(from + j, n), n); });
  });
}

void CpuBackend::normalise_rows(Input in, Output out) {
  team().for_rows(in.rows, in.cols, [&](Index i) {
    const float* const x = in.row(i);
    float* const u = out.row(i);
    const float scale = inverse_length(x, in.cols);
    for_lanes(in.cols, [=](Index j, Index n) { store(u + j, load(x + j, n) * scale, n); });
  });
}

void CpuBackend::normalise_rows_backward(Input in, Input out_gradient, Output in_gradient) {
  team().for_rows(in.rows, in.cols, [&](Index i) {
    const float* const x = in.row(i);
    const float* const g = out_gradient.row(i);
    float* const result = in_gradient.row(i);
    const float scale = inverse_length(x, in.cols);
    const float along = dot(x, g, in.cols) * scale * scale;  // u (u . g) = x * along
    for_lanes(in.cols, [=](Index j, Index n) {
      store(result + j, (load(g + j, n) - load(x + j, n) * along) * scale, n);
    });
  });
}

}  // namespace carl::cpu
