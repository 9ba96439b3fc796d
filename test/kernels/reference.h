// The arithmetic that the references share.
#pragma once

#include <cmath>

#include "test/kernels/table.h"

namespace carl::test {

inline double sigmoid(double x) {
  return 1 / (1 + std::exp(-x));
}

inline double minus_log_sigmoid(double x) {
  return x > 0 ? std::log1p(std::exp(-x)) : std::log1p(std::exp(x)) - x;
}

/// a[i] . b[j]
inline double dot(const Table& a, Index i, const Table& b, Index j) {
  double sum = 0;
  for (Index k = 0; k < a.cols; ++k) sum += a(i, k) * b(j, k);
  return sum;
}

/// to[i] += factor * from[j]
inline void add_row(Table& to, Index i, double factor, const Table& from, Index j) {
  for (Index k = 0; k < to.cols; ++k) to(i, k) += factor * from(j, k);
}

inline Table zeros_like(const Table& table) {
  return Table(table.rows, table.cols);
}

}  // namespace carl::test
