// Products with a sparse matrix and with its transpose, both as segmented sums.
#include "kernels/cuda/backend.h"
#include "kernels/cuda/indexing.h"
#include "kernels/cuda/segmented_sum.h"

namespace carl::cuda {
namespace {

/// A thread turns an entry into a term, keyed by the entry's row or, when `transposed`, by its column.
__global__ void list_entries(SparseRows sparse, bool transposed, TermList list) {
  const Index entry = global_thread();
  if (entry >= list.count) return;
  const auto row = static_cast<int>(lower_bound(sparse.offsets.data, 0, sparse.offsets.size, entry + 1) - 1);
  const int column = sparse.columns.data[entry];
  list.keys[entry] = transposed ? column : row;
  list.terms[entry] = {transposed ? row : column, sparse.values.data[entry]};
}

TermList terms_of(Context& context, const SparseRows& sparse, bool transposed) {
  const TermList list = reserve_terms(context, sparse.columns.size);
  if (list.count > 0) {
    launch(context.device, thread_each("list_entries", list.count), list_entries, sparse, transposed, list);
  }
  return list;
}

}  // namespace

void CudaBackend::sum_rows(const SparseRows& sparse, Input table, Output out, Write write) {
  sum_terms(context_, terms_of(context_, sparse, false), table, out, {.write = write});
}

void CudaBackend::spread_rows(const SparseRows& sparse, Input in, Output out, Write write) {
  sum_terms(context_, sort_terms(context_, terms_of(context_, sparse, true), out.rows), in, out,
            {.write = write});
}

}  // namespace carl::cuda
