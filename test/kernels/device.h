// The arrays of one test on a back end, reached only by upload and download.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "kernels/buffer.h"
#include "test/kernels/table.h"

namespace carl::test {

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

/// Every array lies between margins of bytes that read as NaN or -1, so that a stray read spoils the result
/// and a stray write is found.
class Device {
 public:
  /// Arrays start `shift` elements after an aligned address.
  explicit Device(Backend& owner, Index shift = 0) : backend(owner), shift_(shift) {}

  Output put(const Table& table);
  Indices put(const Ids& ids);
  SparseRows put(const Sparse& sparse);
  /// A loss that starts at zero.
  double* put_loss();
  Output poisoned(Index rows, Index cols) { return put(Table(rows, cols, kNan)); }
  Matrix<std::int32_t> poisoned_ids(Index rows, Index cols);
  /// Poisoned too, and at the start of an allocation.
  Span<std::byte> workspace(std::size_t bytes);

  Table get(Input matrix);
  Table get(Matrix<std::int32_t> matrix);
  Table get(double* loss);

  [[nodiscard]] bool margins_intact() const;

  Backend& backend;

 private:
  struct Allocation {
    Buffer<std::byte> buffer;
    Index first;
    Index last;
  };

  template <class T>
  T* place(const std::vector<T>& values);
  std::byte* place(std::span<const std::byte> bytes, Index margin);

  Index shift_;
  std::vector<Allocation> allocations_;
};

}  // namespace carl::test
