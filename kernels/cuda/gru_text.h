// Where a text's tokens and words lie, for the kernels of both recurrences.
#pragma once

#include "kernels/cuda/gru_recurrence.h"
#include "kernels/cuda/indexing.h"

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

/// Gathers value i of the batch's words, if there is one, and returns it.
__device__ inline float gather_word_value(const GruBatch& batch, Output words, Index i) {
  const Index row = i / words.cols;
  const float value =
      row < batch.word_rows.size ? row_of(batch.words, batch.word_rows.data[row])[i % words.cols] : 0;
  if (row < words.rows) words.data[i] = value;
  return value;
}

/// The whole launch zeroes the rows that follow the batch's tokens.
template <class T>
__device__ void clear_spare_tokens(const GruBatch& batch, Matrix<T> tokens) {
  for (Index i = batch.tokens.size * tokens.cols + global_thread(); i < tokens.rows * tokens.cols;
       i += Index{gridDim.x} * blockDim.x)
    tokens.data[i] = T{};
}

}  // namespace carl::cuda
