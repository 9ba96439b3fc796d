// Products of a sparse matrix, or its transpose, with a dense one. A thread owns whole rows of the result.
#include <algorithm>

#include "kernels/cpu/groups.h"
#include "kernels/cpu/operations.h"
#include "kernels/cpu/row_sum.h"

namespace carl::cpu {

void sum_rows(Team team, const SparseRows& sparse, Input table, Output out, Write write) {
  const auto term = [&](Index e) { return Term{table.row(sparse.columns.data[e]), sparse.values.data[e]}; };
  team.for_segments(sparse.offsets, out.cols, [&](Index first, Index last) {
    for (Index i = first; i < last; ++i) {
      sum_terms(sparse.offsets.data[i], sparse.offsets.data[i + 1], term, {out.row(i), out.cols}, write);
    }
  });
}

void spread_rows(Team team, const SparseRows& sparse, Input in, Output out, Write write) {
  const std::int32_t* const offsets = sparse.offsets.data;
  const Index entries = sparse.rows() > 0 ? offsets[sparse.rows()] : 0;
  auto* const row_of = team.scratch.take<std::int32_t>(entries);
  for (std::int32_t i = 0; i < sparse.rows(); ++i) std::fill(row_of + offsets[i], row_of + offsets[i + 1], i);
  Groups groups(team.scratch, entries, out.rows);
  groups.sort(sparse.columns.data);
  groups.sum(team, [&](Index e) { return Term{in.row(row_of[e]), sparse.values.data[e]}; }, out, write);
}

}  // namespace carl::cpu
