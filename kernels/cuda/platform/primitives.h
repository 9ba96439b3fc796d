// All that kernels ask of the hardware, beyond threadIdx and its kin, __syncthreads, __syncwarp,
// __threadfence and integer atomics. The emulator builds the same kernels against its own version of this
// header.
//
// Warp-wide primitives need all 32 lanes. In their layouts, g = lane / 4 and t = lane % 4.
#pragma once

#include <curand_philox4x32_x.h>

#include <cstddef>
#include <tuple>
#include <type_traits>

#include "kernels/cuda/platform/device.h"
#include "kernels/cuda/platform/registers.h"

// Kernels that use instructions of sm_80 are compiled for older cards too, but never launched there.
#if __CUDA_ARCH__ >= 800
#define CARL_SM80_ASM(...) asm volatile(__VA_ARGS__)
#else
#define CARL_SM80_ASM(...) __trap()
#endif

namespace carl::cuda {

/// `target` is a Device or a Queue.
template <class Target, class... Parameters>
void launch(Target& target, const Grid& grid, void (*kernel)(Parameters...),
            std::type_identity_t<Parameters>... arguments) {
  const auto storage = std::make_shared<std::tuple<Parameters...>>(arguments...);
  const auto addresses = [](auto&... each) { return std::vector<void*>{&each...}; };
  target.launch({grid, reinterpret_cast<const void*>(kernel), std::apply(addresses, *storage), storage});
}

/// The block's Grid::shared_bytes, uninitialised.
template <class T>
__device__ __forceinline__ T* shared_memory() {
  extern __shared__ __align__(16) std::byte bytes[];
  return reinterpret_cast<T*>(bytes);
}

/// One wide access. The address must be aligned for T.
template <class T>
__device__ __forceinline__ T load(const void* address) {
  return *static_cast<const T*>(address);
}

template <class T>
__device__ __forceinline__ void store(void* address, const T& value) {
  if constexpr (std::is_same_v<T, Floats<4>>) {
    // The compiler splits some plain stores of four floats. It settles the test at compile time.
    if (__isGlobal(address)) {
      asm volatile("st.global.v4.f32 [%0], {%1, %2, %3, %4};"
                   :
                   : "l"(__cvta_generic_to_global(address)), "f"(value[0]), "f"(value[1]), "f"(value[2]),
                     "f"(value[3])
                   : "memory");
      return;
    }
  }
  *static_cast<T*>(address) = value;
}

/// The value of lane (this lane ^ mask).
template <class T>
__device__ __forceinline__ T shuffle_xor(T value, int mask) {
  return __shfl_xor_sync(0xFFFFFFFF, value, mask);
}

/// Equals RandomKey::block.
__device__ __forceinline__ PhiloxBlock random_block(RandomKey key, std::uint64_t number) {
  const uint4 words =
      curand_Philox4x32_10(make_uint4(number, number >> 32, 0, 0), make_uint2(key.value, key.value >> 32));
  return {words.x, words.y, words.z, words.w};
}

/// Rounds to nearest. Values beyond the range of a half become its largest; NaN stays NaN.
__device__ __forceinline__ HalfPair to_halves([[maybe_unused]] float first, [[maybe_unused]] float second) {
  HalfPair pair = 0;
  CARL_SM80_ASM("cvt.rn.satfinite.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
  return pair;
}

__device__ __forceinline__ Floats<2> to_floats(HalfPair pair) {
  Floats<2> values;
  asm("{ .reg .f16 a, b; mov.b32 {a, b}, %2; cvt.f32.f16 %0, a; cvt.f32.f16 %1, b; }"
      : "=f"(values[0]), "=f"(values[1])
      : "r"(pair));
  return values;
}

__device__ __forceinline__ HalfPair multiply_halves(HalfPair a, HalfPair b) {
  asm("mul.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

/// One instruction, with a relative error of at most 2^-11.
__device__ __forceinline__ float fast_tanh(float x) {
  asm("tanh.approx.f32 %0, %0;" : "+f"(x));
  return x;
}

__device__ __forceinline__ float fast_exp2(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

__device__ __forceinline__ float fast_reciprocal(float x) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

__device__ __forceinline__ std::uint32_t shared_address(const void* pointer) {
  return static_cast<std::uint32_t>(__cvta_generic_to_shared(pointer));
}

/// ldmatrix: four 8 x 8 matrices of halves. Lane 8 m + i names row i of matrix m, 16 aligned bytes of shared
/// memory. Register m receives row g, columns 2 t and 2 t + 1 of matrix m.
__device__ __forceinline__ HalfPairs<4> load_matrices(const Half* row) {
  HalfPairs<4> m;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(m[0]), "=r"(m[1]), "=r"(m[2]), "=r"(m[3])
               : "r"(shared_address(row))
               : "memory");
  return m;
}

/// mma: C (16 x 8) += A (16 x 16) B (16 x 8). A lane holds, as (row, column) of each register's first value:
///
///   a: (g, 2 t)  (g + 8, 2 t)  (g, 2 t + 8)  (g + 8, 2 t + 8)     pairs along a row
///   b: (2 t, g)  (2 t + 8, g)                                     pairs down a column
///   c: (g, 2 t)  (g, 2 t + 1)  (g + 8, 2 t)  (g + 8, 2 t + 1)
__device__ __forceinline__ void multiply_matrices([[maybe_unused]] Floats<4>& c,
                                                  [[maybe_unused]] const HalfPairs<4>& a,
                                                  [[maybe_unused]] const HalfPairs<2>& b) {
  CARL_SM80_ASM(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" : "+f"(c[0]),
      "+f"(c[1]), "+f"(c[2]), "+f"(c[3]) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

/// cp.async: starts a copy of 16 aligned bytes.
__device__ __forceinline__ void start_copy([[maybe_unused]] void* shared,
                                           [[maybe_unused]] const void* global) {
  CARL_SM80_ASM("cp.async.cg.shared.global [%0], [%1], 16;" : : "r"(shared_address(shared)),
                "l"(__cvta_generic_to_global(global)) : "memory");
}

/// Closes a group, which may be empty, of the copies that this thread has started.
__device__ __forceinline__ void commit_copies() {
  CARL_SM80_ASM("cp.async.commit_group;" : : : "memory");
}

/// Waits for all but this thread's newest `Pending` groups. Other threads see the data after a barrier.
template <int Pending>
__device__ __forceinline__ void wait_for_copies() {
  CARL_SM80_ASM("cp.async.wait_group %0;" : : "n"(Pending) : "memory");
}

}  // namespace carl::cuda

#undef CARL_SM80_ASM
