// The emulator's version of kernels/cuda/platform/primitives.h, which it hides by coming first on the include
// path. That header says what each primitive does.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <type_traits>
#include <utility>

#include "kernels/cuda/platform/device.h"
#include "kernels/cuda/platform/registers.h"
#include "test/emulator/half.h"
#include "test/emulator/threads.h"

// What CUDA C++ adds to the language. Fibers take turns, so atomics and fences need do nothing special.
// NOLINTBEGIN(bugprone-reserved-identifier)
#define __global__
#define __device__
#define __launch_bounds__(...)

inline void __syncthreads(const std::source_location& place = std::source_location::current()) {
  carl::emulator::barrier(place);
}
inline void __syncwarp() {
  carl::emulator::warp_wide([](std::span<void* const, carl::cuda::kWarp> /*lanes*/) {}, nullptr);
}
inline void __threadfence() {}
inline unsigned __float_as_uint(float value) {
  return std::bit_cast<unsigned>(value);
}
inline float __uint_as_float(unsigned bits) {
  return std::bit_cast<float>(bits);
}
// NOLINTEND(bugprone-reserved-identifier)

inline constexpr const auto& threadIdx = carl::emulator::running.thread;
inline constexpr const auto& blockIdx = carl::emulator::running.block;
inline constexpr const auto& blockDim = carl::emulator::running.block_size;
inline constexpr const auto& gridDim = carl::emulator::running.grid_size;

// There is no atomicAdd for floats, so a kernel that would not repeat does not compile.
inline int atomicAdd(int* address, int value) {
  return std::exchange(*address, *address + value);
}
inline unsigned atomicMax(unsigned* address, unsigned value) {
  return std::exchange(*address, std::max(*address, value));
}
inline unsigned atomicInc(unsigned* address, unsigned limit) {
  return std::exchange(*address, *address >= limit ? 0 : *address + 1);
}

namespace carl::cuda {

/// To the emulator's Device::launch, the storage is a std::function with the arguments bound.
template <class Target, class... Parameters>
void launch(Target& target, const Grid& grid, void (*kernel)(Parameters...),
            std::type_identity_t<Parameters>... arguments) {
  static_assert((std::is_trivially_copyable_v<Parameters> && ...) && (sizeof(Parameters) + ... + 0) <= 4096);
  target.launch(
      {grid, reinterpret_cast<const void*>(kernel), {}, std::make_shared<std::function<void()>>([=] {
         kernel(arguments...);
       })});
}

template <class T>
T* shared_memory() {
  if (sizeof(T) > emulator::running.shared->size()) emulator::fault("too little shared memory");
  return reinterpret_cast<T*>(emulator::running.shared->data());
}

template <class T>
T load(const void* address) {
  emulator::check_access(address, sizeof(T), alignof(T), emulator::Space::either);
  T value;
  std::memcpy(&value, address, sizeof(T));
  return value;
}

template <class T>
void store(void* address, const T& value) {
  emulator::check_access(address, sizeof(T), alignof(T), emulator::Space::either);
  std::memcpy(address, &value, sizeof(T));
}

template <class T>
T shuffle_xor(T value, int mask) {
  struct Operands {
    T given;
    int mask;
    T received;
  } operands{value, mask, {}};
  const auto exchange = [](std::span<void* const, kWarp> lanes) {
    for (int lane = 0; lane < kWarp; ++lane) {
      auto& own = *static_cast<Operands*>(lanes[lane]);
      own.received = static_cast<Operands*>(lanes[(lane ^ own.mask) % kWarp])->given;
    }
  };
  emulator::warp_wide(exchange, &operands);
  return operands.received;
}

inline PhiloxBlock random_block(RandomKey key, std::uint64_t number) {
  return key.block(number);
}

inline HalfPair to_halves(float first, float second) {
  emulator::require_sm80();
  const auto round = [](float x) -> HalfPair {
    constexpr float kLargest = 65504;
    return emulator::float_to_half(std::fabs(x) > kLargest ? std::copysign(kLargest, x) : x);
  };
  return round(first) | round(second) << 16;
}

inline Floats<2> to_floats(HalfPair pair) {
  return {{emulator::half_to_float(pair), emulator::half_to_float(pair >> 16)}};
}

inline HalfPair multiply_halves(HalfPair a, HalfPair b) {
  const Floats<2> x = to_floats(a);
  const Floats<2> y = to_floats(b);
  return emulator::float_to_half(x[0] * y[0]) | HalfPair{emulator::float_to_half(x[1] * y[1])} << 16;
}

/// As coarse as the instruction is allowed to be.
inline float fast_tanh(float x) {
  return emulator::round_mantissa(std::tanh(x));
}

inline float fast_exp2(float x) {
  return std::exp2(x);
}

inline float fast_reciprocal(float x) {
  return 1 / x;
}

HalfPairs<4> load_matrices(const Half* row);
void multiply_matrices(Floats<4>& c, const HalfPairs<4>& a, const HalfPairs<2>& b);

using emulator::commit_copies;
using emulator::start_copy;

template <int Pending>
void wait_for_copies() {
  emulator::wait_for_copies(Pending);
}

}  // namespace carl::cuda
