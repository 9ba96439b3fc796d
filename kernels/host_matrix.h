#pragma once

#include <span>
#include <vector>

#include "kernels/buffer.h"

namespace carl {

/// A row-major matrix in the host's own memory.
struct HostMatrix {
  Index rows = 0;
  Index cols = 0;
  std::vector<float> values;

  static HostMatrix zeros(Index rows, Index cols, int threads = 1) {
    return {rows, cols, huge_vector<float>(rows * cols, threads)};
  }

  /// Quicker than the copy constructor for a large one.
  [[nodiscard]] HostMatrix copy(int threads) const {
    HostMatrix same{rows, cols, {}};
    reserve_huge(same.values, values.size());
    take_pages(same.values, values.size(), threads);
    same.values = values;
    return same;
  }

  [[nodiscard]] bool empty() const { return values.empty(); }
  [[nodiscard]] std::span<float> row(Index i) { return std::span(values).subspan(i * cols, cols); }
  [[nodiscard]] std::span<const float> row(Index i) const {
    return std::span(values).subspan(i * cols, cols);
  }
  [[nodiscard]] std::span<const float> slice(Index first, Index count) const {
    return std::span(values).subspan(first * cols, count * cols);
  }
  void add_row(std::span<const float> added) {
    values.insert(values.end(), added.begin(), added.end());
    cols = std::ssize(added);
    ++rows;
  }
  /// Makes row i these values. Rows of zeros fill any gap before it.
  void set_row(Index i, std::span<const float> given) {
    cols = std::ssize(given);
    rows = std::max(rows, i + 1);
    values.resize(rows * cols);
    std::ranges::copy(given, row(i).begin());
  }
  bool operator==(const HostMatrix&) const = default;
};

inline Buffer<float> to_device(Backend& backend, const HostMatrix& matrix) {
  return {backend, matrix.values, matrix.cols};
}

inline HostMatrix to_host(Backend& backend, Input matrix) {
  return {matrix.rows, matrix.cols, download(backend, matrix.flat())};
}

/// Drawn on the device, uniformly from [-bound, bound).
inline Buffer<float> random_matrix(Backend& backend, Index rows, Index cols, float bound, RandomKey key) {
  Buffer<float> matrix(backend, rows, cols);
  backend.fill_uniform(matrix.span(), bound, key);
  return matrix;
}

}  // namespace carl
