// The two instructions of AVX-512 for bf16, which is the upper half of a float. Where the compiler may not
// use them, plain vector code computes the same bits, so that every machine can test what is built on them.
#pragma once

#if defined(__AVX512BF16__)
#include <immintrin.h>
#endif

#include "kernels/cpu/simd.h"

namespace carl::cpu {

/// A register of bf16 values. The halves 2 i and 2 i + 1 are the pair of lane i.
using Halves [[gnu::vector_size(sizeof(Vec))]] = std::uint16_t;
using Words [[gnu::vector_size(sizeof(Vec))]] = std::uint32_t;

#if defined(__AVX512BF16__)

inline constexpr const char* kBf16Name = " with bf16";

/// The lanes of `first` and then those of `second`, rounded to the nearest and ties to even.
inline Halves round_to_halves(Vec first, Vec second) {
  return std::bit_cast<Halves>(_mm512_cvtne2ps_pbh(second, first));
}

/// In each lane, adds the products of its two pairs.
inline Vec add_pair_products(Vec sum, Words a, Words b) {
  return _mm512_dpbf16_ps(sum, std::bit_cast<__m512bh>(a), std::bit_cast<__m512bh>(b));
}

#else

inline constexpr const char* kBf16Name = " with emulated bf16";

inline Halves round_to_halves(Vec first, Vec second) {
  using Some [[gnu::vector_size(sizeof(Vec) / 2)]] = std::uint16_t;
  const auto round = [](Vec value) {
    constexpr std::uint32_t kExponent = 0x7F80'0000;
    constexpr std::uint32_t kSign = 0x8000'0000;
    constexpr std::uint32_t kQuiet = 0x0040'0000;
    const auto given = std::bit_cast<Words>(value);
    const Words bits = (given & kExponent) == 0 ? given & kSign : given;  // a denormal number counts as zero
    const Words nearest = bits + 0x7FFF + (bits >> 16 & 1);
    return __builtin_convertvector(((bits & ~kSign) > kExponent ? bits | kQuiet : nearest) >> 16, Some);
  };
  const Some both[] = {round(first), round(second)};
  return std::bit_cast<Halves>(both);
}

/// The products are exact, and the upper pair's is added first.
inline Vec add_pair_products(Vec sum, Words a, Words b) {
  sum += std::bit_cast<Vec>(a & 0xFFFF'0000) * std::bit_cast<Vec>(b & 0xFFFF'0000);
  return sum + std::bit_cast<Vec>(a << 16) * std::bit_cast<Vec>(b << 16);
}

#endif

}  // namespace carl::cpu
