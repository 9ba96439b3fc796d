// Groups of registers that one instruction loads, stores or multiplies.
#pragma once

#include <array>
#include <cstdint>

namespace carl::cuda {

constexpr int kWarp = 32;

template <int Width>
struct alignas(Width < 4 ? 4 * Width : 16) Floats : std::array<float, Width> {};

/// Two halves in one register, the first in the low bits.
using HalfPair = std::uint32_t;

template <int Width>
struct alignas(4 * Width) HalfPairs : std::array<HalfPair, Width> {};

}  // namespace carl::cuda
