#pragma once

#include <cstdint>
#include <string_view>

#include "kernels/random.h"

namespace carl::eval {

/// FNV-1a, which unlike std::hash is the same in every build.
inline std::uint64_t stable_hash(std::string_view text) {
  constexpr std::uint64_t kPrime = 0x100000001B3;
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * kPrime;
  return (hash ^ text.size()) * kPrime;
}

/// Draws for one purpose, which stay the same whatever else is drawn.
inline Random random_for(std::int64_t seed, std::string_view purpose) {
  return Random(RandomKey{static_cast<std::uint64_t>(seed)}.fork(stable_hash(purpose)));
}

}  // namespace carl::eval
