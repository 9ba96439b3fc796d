// Sums of weighted rows, grouped by a key: how every gradient reaches a row that many places share, in a
// fixed order and with no float atomics. A kernel lists the terms, a stable sort groups them, and sum_terms
// adds them up.
#pragma once

#include <cstdint>
#include <limits>

#include "kernels/cuda/context.h"

namespace carl::cuda {

/// weight * source[row]. The sort moves it as one 64-bit value.
struct alignas(std::uint64_t) Term {
  std::int32_t row;
  float weight;
};

/// terms[i] goes to the output row that keys[i] names.
struct TermList {
  std::uint32_t* keys;
  Term* terms;
  Index count;

  [[nodiscard]] TermList slice(Index first, Index size) const { return {keys + first, terms + first, size}; }
};

/// Room for a kernel to fill, valid until the next call.
TermList reserve_terms(Context& context, Index count);

/// Orders terms by their keys, which are below `key_limit`. Terms with one key keep their order.
TermList sort_terms(Context& context, const TermList& list, Index key_limit);

struct SumOptions {
  Write write = Write::overwrite;
  Index first_key = 0;  ///< the key of the output's row 0
  /// A row's sum is divided by max(1, its number of terms / max_terms).
  float max_terms = std::numeric_limits<float>::infinity();
};

/// out[key] = the sum of that key's terms, for a list in order of its keys. Adding costs time by the number
/// of terms, however many rows `out` has. Columns of `source` beyond those of `out` are ignored.
void sum_terms(Context& context, const TermList& sorted, Input source, Output out, const SumOptions& options);
/// The same from halves. The rows of both matrices must be aligned to four values.
void sum_terms(Context& context, const TermList& sorted, Matrix<const Half> source, Output out,
               const SumOptions& options);

}  // namespace carl::cuda
