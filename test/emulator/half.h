// IEEE binary16 in software.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

namespace carl::emulator {

inline float half_to_float(std::uint16_t half) {
  // Shifted into place, a half is a float whose exponent is 112 too small. A subnormal one is read with the
  // smallest normal exponent instead, and loses the leading 1 that this gave it.
  const std::uint32_t shifted = (half & 0x7FFFU) << 13;
  const std::uint32_t exponent = half & 0x7C00U;
  const std::uint32_t finite_bias = exponent == 0 ? 113 : 112;
  const std::uint32_t bias = exponent == 0x7C00 ? 224 : finite_bias;
  const float magnitude = std::bit_cast<float>(shifted + (bias << 23)) - (exponent == 0 ? 0x1p-14F : 0);
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(magnitude) | (half & 0x8000U) << 16);
}

/// The nearest float with the 10 bits of mantissa of a half or a TF32, ties to even.
inline float round_mantissa(float value) {
  if (std::isnan(value)) return value;
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return std::bit_cast<float>((bits + 0xFFF + (bits >> 13 & 1)) & ~0x1FFFU);
}

/// Rounds to nearest, ties to even, and overflows to infinity.
inline std::uint16_t float_to_half(float value) {
  if (std::isnan(value)) return 0x7FFF;
  const std::uint32_t sign = std::signbit(value) ? 0x8000 : 0;
  const float magnitude = std::fabs(value);
  // Floats just above 0.5 are as far apart as subnormal halves, so the addition does the rounding.
  if (magnitude < 0x1p-14F) return sign | (std::bit_cast<std::uint32_t>(magnitude + 0.5F) & 0x7FF);
  const float rounded = round_mantissa(magnitude);
  return sign | (rounded >= 0x1p16F ? 0x7C00 : (std::bit_cast<std::uint32_t>(rounded) >> 13) - (112 << 10));
}

}  // namespace carl::emulator
