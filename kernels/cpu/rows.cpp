// Operations that treat each row by itself.
#include <algorithm>
#include <cmath>

#include "kernels/cpu/backend.h"

namespace carl::cpu {
namespace {

/// Rows fetched ahead of their use, to cover the latency of main memory.
constexpr Index kAhead = 4;

float inverse_length(const float* row, Index cols) {
  return 1 / std::sqrt(dot(row, row, cols) + JoinedRows::kLengthFloor);
}

/// Null for zeros.
const float* row_or_null(Input matrix, Indices rows, Index i) {
  return i < rows.size && rows.data[i] >= 0 ? matrix.row(rows.data[i]) : nullptr;
}

/// Writes x, the sum before any scaling.
void join(const JoinedRows& rows, Index i, Index cols, float* x) {
  for (const float* const ahead : {row_or_null(rows.first, rows.first_rows, i + kAhead),
                                   row_or_null(rows.second, rows.second_rows, i + kAhead)}) {
    if (ahead != nullptr) prefetch(ahead, cols);
  }
  const float* const a =
      rows.first_rows.empty() ? rows.first.row(i) : row_or_null(rows.first, rows.first_rows, i);
  const float* const b = row_or_null(rows.second, rows.second_rows, i);
  for_lanes(cols, [=](Index j, Index n) {
    const Vec first = a != nullptr ? load(a + j, n) : Vec{};
    store(x + j, b != nullptr ? first + load(b + j, n) : first, n);
  });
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

void CpuBackend::join_rows(const JoinedRows& rows, Output out) {
  team().for_rows(out.rows, out.cols, [&](Index i) {
    float* const x = out.row(i);
    join(rows, i, out.cols, x);
    if (!rows.unit) return;
    const float scale = inverse_length(x, out.cols);
    for_lanes(out.cols, [=](Index j, Index n) { store(x + j, load(x + j, n) * scale, n); });
  });
}

void CpuBackend::join_rows_backward(const JoinedRows& rows, Input out_gradient,
                                    const JoinedGradients& gradients) {
  const Index cols = out_gradient.cols;
  team().for_rows(out_gradient.rows, cols, [&](Index i) {
    const float* const g = out_gradient.row(i);
    float* const x = gradients.sums.row(i);  // until its gradient replaces it
    if (rows.unit) {
      join(rows, i, cols, x);
      const float scale = inverse_length(x, cols);
      const float along = dot(x, g, cols) * scale * scale;  // u (u . g) = x * along
      for_lanes(cols, [=](Index j, Index n) {
        store(x + j, (load(g + j, n) - load(x + j, n) * along) * scale, n);
      });
    } else {
      std::copy_n(g, cols, x);
    }
    if (!gradients.first.empty() && rows.first_rows.data[i] >= 0)
      std::copy_n(x, cols, gradients.first.row(rows.first_rows.data[i]));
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

}  // namespace carl::cpu
