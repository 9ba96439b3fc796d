// Products of a sparse matrix, or its transpose, with a dense one. A thread owns whole rows of the result.
#include <algorithm>

#include "kernels/cpu/backend.h"
#include "kernels/cpu/groups.h"
#include "kernels/cpu/row_sum.h"

namespace carl::cpu {
namespace {

/// spread_rows for the rows [first, last) alone.
void spread_slice(Team team, const SparseRows& sparse, Index first, Index last, Input in, Output out,
                  Write write) {
  const std::int32_t* const offsets = sparse.offsets.data;
  const Index start = first < last ? offsets[first] : 0;
  const Index entries = first < last ? offsets[last] - start : 0;
  auto* const row_of = team.scratch.take<std::int32_t>(entries);
  for (Index i = first; i < last; ++i) {
    std::fill_n(row_of + (offsets[i] - start), offsets[i + 1] - offsets[i], static_cast<std::int32_t>(i));
  }
  Groups groups(team.scratch, entries, out.rows, team.threads());
  groups.sort(team, sparse.columns.data + start);
  const float* const values = sparse.values.data + start;
  groups.sum(team, [=](Index e) { return Term{in.row(row_of[e]), values[e]}; }, out, write);
}

}  // namespace

void CpuBackend::sum_rows(const SparseRows& sparse, Input table, Output out, Write write) {
  const auto term = [&](Index e) { return Term{table.row(sparse.columns.data[e]), sparse.values.data[e]}; };
  team().for_segments(sparse.offsets, out.cols, [&](Index first, Index last) {
    for (Index i = first; i < last; ++i) {
      sum_terms(sparse.offsets.data[i], sparse.offsets.data[i + 1], term, {out.row(i), out.cols}, write);
    }
  });
}

void CpuBackend::spread_rows(const SparseRows& sparse, Input in, Output out, Write write) {
  const Team team = this->team();
  // A large matrix goes in slices of rows, so that the entries and rows that the sort shuffles stay in cache.
  constexpr Index kSliceEntries = Index{1} << 17;
  if (sparse.rows() <= 0) return spread_slice(team, sparse, 0, 0, in, out, write);
  const std::int32_t* const offsets = sparse.offsets.data;
  for (Index first = 0; first < sparse.rows(); write = Write::add) {
    const Index last =
        std::lower_bound(offsets + first, offsets + sparse.rows(), offsets[first] + kSliceEntries) - offsets;
    spread_slice(team, sparse, first, last, in, out, write);
    first = last;
  }
}

}  // namespace carl::cpu
