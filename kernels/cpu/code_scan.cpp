// A register holds four codes of each of its rows. One instruction multiplies them by four weights, and adds
// the products in pairs.
#include <cstring>

#include "kernels/cpu/backend.h"
#include "kernels/cpu/simd.h"

#if defined(__AVX2__)
#include <immintrin.h>
#endif

namespace carl::cpu {
namespace {

using Shorts [[gnu::vector_size(sizeof(Vec))]] = std::int16_t;

/// In each 16 bits, the sum of the products of two codes with two weights.
Shorts multiply_pairs(IntVec codes, IntVec weights) {
#if defined(__AVX512BW__)
  return std::bit_cast<Shorts>(
      _mm512_maddubs_epi16(std::bit_cast<__m512i>(codes), std::bit_cast<__m512i>(weights)));
#elif defined(__AVX2__)
  return std::bit_cast<Shorts>(
      _mm256_maddubs_epi16(std::bit_cast<__m256i>(codes), std::bit_cast<__m256i>(weights)));
#else
  const auto a = std::bit_cast<Shorts>(codes);
  const auto b = std::bit_cast<Shorts>(weights);
  return (a & 0xFF) * (b << 8 >> 8) + (a >> 8) * (b >> 8);
#endif
}

/// In each 32 bits, the sum of their two halves.
IntVec add_pairs(Shorts pairs) {
  const auto both = std::bit_cast<IntVec>(pairs);
  return (both << 16 >> 16) + (both >> 16);
}

IntVec four_weights(const std::int8_t* weights) {
  std::int32_t four = 0;
  std::memcpy(&four, weights, sizeof four);
  return IntVec{} + four;
}

/// Scans one register's worth of rows for `Count` queries.
template <Index Count>
void scan_rows(const CodeScan& task, Index row, const CodeScan::Query* queries) {
  constexpr Index kDimsPerSum = 32;  // more would overflow 16 bits: 16 * 15 * 127 is 30,480
  constexpr std::int32_t kLowHalves = 0x0F0F0F0F;
  constexpr Index kBytesAhead = 2048;
  const std::uint8_t* line = task.codes + CodeScan::byte_of(row, 0, task.dims);
  IntVec sums[Count] = {};
  for (Index first = 0; first < task.dims; first += kDimsPerSum) {
    Shorts pairs[Count] = {};
    for (Index dim = first; dim < std::min(first + kDimsPerSum, task.dims); dim += CodeScan::kDims) {
      IntVec codes;
      std::memcpy(&codes, line, sizeof codes);
      __builtin_prefetch(line + kBytesAhead);
      line += CodeScan::kLineBytes;
      for (Index q = 0; q < Count; ++q) {
        pairs[q] += multiply_pairs(codes & kLowHalves, four_weights(queries[q].weights + dim)) +
                    multiply_pairs(codes >> 4 & kLowHalves, four_weights(queries[q].weights + dim + 4));
      }
    }
    for (Index q = 0; q < Count; ++q) sums[q] += add_pairs(pairs[q]);
  }
  for (Index q = 0; q < Count; ++q) {
    const Vec products = __builtin_convertvector(sums[q], Vec) * queries[q].gain + queries[q].offset;
    store(queries[q].out + row, load(task.scales + row) * products + queries[q].shift);
  }
}

}  // namespace

void CpuBackend::scan_codes(const CodeScan& task) const {
  constexpr Index kTogether = 4;
  for (Index row = 0; row < task.rows; row += kLanes) {
    Index q = 0;
    for (; q + kTogether <= task.queries.size; q += kTogether)
      scan_rows<kTogether>(task, row, task.queries.data + q);
    for (; q < task.queries.size; ++q) scan_rows<1>(task, row, task.queries.data + q);
  }
}

}  // namespace carl::cpu
