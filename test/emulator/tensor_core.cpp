// ldmatrix and mma, with the layouts in the words of the PTX ISA: "Warp-level matrix load instruction:
// ldmatrix" and "Matrix fragments for mma.m16n8k16 with floating point type".
#include <cstring>

#include "kernels/cuda/platform/primitives.h"

namespace carl::cuda {
namespace {

using Lanes = std::span<void* const, kWarp>;

struct LoadOperands {
  const Half* row;
  HalfPairs<4> matrices;
};

void load_for_warp(Lanes lanes) {
  for (int lane = 0; lane < kWarp; ++lane) {
    for (int matrix = 0; matrix < 4; ++matrix) {
      // Eight lanes give a matrix's rows, and each group of four lanes receives one row.
      const Half* const row = static_cast<LoadOperands*>(lanes[8 * matrix + lane / 4])->row;
      std::memcpy(&static_cast<LoadOperands*>(lanes[lane])->matrices[matrix], row + 2 * (lane % 4),
                  sizeof(HalfPair));
    }
  }
}

struct MultiplyOperands {
  Floats<4> c;
  HalfPairs<4> a;
  HalfPairs<2> b;
};

template <int Width>
float element(const HalfPairs<Width>& registers, int i) {
  return emulator::half_to_float(registers[i / 2] >> (16 * (i % 2)));
}

void multiply_for_warp(Lanes lanes) {
  float a[16][16];  // by column
  float b[16][8];
  for (int lane = 0; lane < kWarp; ++lane) {
    const auto& operands = *static_cast<MultiplyOperands*>(lanes[lane]);
    const int group = lane / 4;
    const int member = lane % 4;
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) {
      const int row = group + 8 * (i / 2 % 2);
      a[2 * member + i % 2 + 8 * (i / 4)][row] = element(operands.a, i);
    }
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) b[2 * member + i % 2 + (i < 2 ? 0 : 8)][group] = element(operands.b, i);
  }
  float product[8][16]{};  // by column
  for (int column = 0; column < 8; ++column) {
    for (int k = 0; k < 16; ++k) {
#pragma omp simd
      for (int row = 0; row < 16; ++row) product[column][row] += a[k][row] * b[k][column];
    }
  }
  for (int lane = 0; lane < kWarp; ++lane) {
    Floats<4>& c = static_cast<MultiplyOperands*>(lanes[lane])->c;
    for (int i = 0; i < 4; ++i) c[i] += product[2 * (lane % 4) + i % 2][lane / 4 + (i < 2 ? 0 : 8)];
  }
}

}  // namespace

HalfPairs<4> load_matrices(const Half* row) {
  emulator::check_access(row, 16, 16, emulator::Space::shared);
  LoadOperands operands{row, {}};
  emulator::warp_wide(load_for_warp, &operands);
  return operands.matrices;
}

void multiply_matrices(Floats<4>& c, const HalfPairs<4>& a, const HalfPairs<2>& b) {
  emulator::require_sm80();
  MultiplyOperands operands{c, a, b};
  emulator::warp_wide(multiply_for_warp, &operands);
  c = operands.c;
}

}  // namespace carl::cuda
