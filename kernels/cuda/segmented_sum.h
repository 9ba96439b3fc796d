// Sums of weighted rows, grouped by a key: how every gradient reaches a row that many places share, in a
// fixed order and with no float atomics. Either the host has grouped the terms, or a kernel lists them and a
// stable sort groups them.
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

/// Terms that the host has grouped: row i of the output gets those from offsets[i] to offsets[i + 1] - 1, and
/// any further rows get none.
struct GroupedTerms {
  Indices offsets;
  Indices rows;
  const float* weights = nullptr;  ///< one a term; null for ones
  const float* scale = nullptr;    ///< one factor for all of them; may be null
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
/// of terms, however many rows `out` has.
void sum_terms(Context& context, const TermList& sorted, Input source, Output out, const SumOptions& options);
/// Columns of `source` beyond those of `out` are ignored.
void sum_terms(Context& context, const GroupedTerms& terms, Input source, Output out, Write write);
/// The same from halves. The rows of both matrices must be aligned to four values.
void sum_terms(Context& context, const GroupedTerms& terms, Matrix<const Half> source, Output out,
               Write write);

}  // namespace carl::cuda
