// The inner loop of every sparse product and every gradient that is summed by row.
#pragma once

#include <array>

#include "kernels/backend.h"
#include "kernels/cpu/simd.h"

namespace carl::cpu {

/// A row and its factor.
struct Term {
  const float* row;
  float weight;
};

/// out = the sum of the terms, in their order.
void sum_terms(const Term* terms, Index count, Span<float> out, Write write);

/// out = the sum of term(e) for e in [first, last). Terms are taken a few at a time, so that the sums stay
/// in registers and the rows' cache misses overlap.
template <class MakeTerm>
void sum_terms(Index first, Index last, const MakeTerm& term, Span<float> out, Write write) {
  constexpr Index kBatch = 16;
  std::array<Term, kBatch> terms;
  do {
    const Index count = std::min(kBatch, last - first);
    for (Index e = 0; e < count; ++e) terms[e] = term(first + e);
    sum_terms(terms.data(), count, out, write);
    write = Write::add;
    first += kBatch;
  } while (first < last);
}

}  // namespace carl::cpu
