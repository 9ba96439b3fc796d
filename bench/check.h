// Compares a back end's results with the double-precision references of test/kernels.
#pragma once

#include <span>

#include "kernels/buffer.h"
#include "test/kernels/cases.h"

namespace carl::bench {

using test::Ids;
using test::Table;

/// The relative error that is allowed in fp32, and on tensor cores or in bf16.
inline constexpr double kSingleError = 1e-4;
inline constexpr double kHalfError = 1e-2;

/// Throws std::runtime_error with `complaint`.
void require(bool condition, const std::string& complaint);

/// Each of `actual` must be within `tolerance` of the expected one: |error| / |expected|, which NaN never is.
void require_close(const test::Results& actual, const test::Results& expected, double tolerance);

/// At most `count` distinct numbers, evenly spread from 0 to `size` - 1.
Ids spread_sample(Index count, Index size);

/// values[places[i]]
Ids pick(const Ids& values, const Ids& places);

/// Room for a result, full of NaN.
Buffer<float> poisoned(Backend& backend, Index rows, Index cols);

template <class T>
Table fetch(Backend& backend, Matrix<T> matrix) {
  Table table(matrix.rows, matrix.cols);
  std::ranges::copy(download(backend, matrix.flat()), table.values.begin());
  return table;
}

template <class T>
Table fetch(Backend& backend, Matrix<T> matrix, const Ids& rows) {
  Table table(std::ssize(rows), matrix.cols);
  for (Index i = 0; i < table.rows; ++i)
    std::ranges::copy(download(backend, matrix.slice(rows[i], 1).flat()), &table(i));
  return table;
}

}  // namespace carl::bench
