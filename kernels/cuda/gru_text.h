// Where a text's tokens lie, for the kernels of both recurrences.
#pragma once

#include "kernels/cuda/platform/primitives.h"

namespace carl::cuda {

struct Text {
  int first = 0;  ///< token
  int length = 0;

  /// Texts past the end of the batch, which fill its last tile, are empty.
  __device__ static Text at(Indices offsets, Index number) {
    if (number + 1 >= offsets.size) return {};
    return {offsets.data[number], offsets.data[number + 1] - offsets.data[number]};
  }

  /// One token's share of the mean.
  [[nodiscard]] __device__ float share() const { return length > 0 ? 1 / static_cast<float>(length) : 0; }
};

}  // namespace carl::cuda
