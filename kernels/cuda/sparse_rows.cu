// Products with a sparse matrix and with its transpose, both as segmented sums.
#include "kernels/cuda/backend.h"
#include "kernels/cuda/indexing.h"
#include "kernels/cuda/segmented_sum.h"

namespace carl::cuda {
namespace {

/// A thread turns an entry into a term, keyed by its column.
__global__ void list_entries(SparseRows sparse, TermList list) {
  const Index entry = global_thread();
  if (entry >= list.count) return;
  const auto row = static_cast<int>(lower_bound(sparse.offsets.data, 0, sparse.offsets.size, entry + 1) - 1);
  list.keys[entry] = sparse.columns.data[entry];
  list.terms[entry] = {row, sparse.values.data[entry]};
}

}  // namespace

void CudaBackend::sum_rows(const SparseRows& sparse, Input table, Output out, Write write) {
  sum_terms(context_, GroupedTerms{sparse.offsets, sparse.columns, sparse.values.data}, table, out, write);
}

void CudaBackend::spread_rows(const SparseRows& sparse, Input in, Output out, Write write) {
  const TermList list = reserve_terms(context_, sparse.columns.size);
  if (list.count > 0)
    launch(context_.queue, thread_each("list_entries", list.count), list_entries, sparse, list);
  sum_terms(context_, sort_terms(context_, list, out.rows), in, out, {.write = write});
}

}  // namespace carl::cuda
