#pragma once

#include "kernels/host_matrix.h"

namespace carl::bench {

/// A plain product of two random square matrices.
struct Product {
  Product(Backend& backend, Index side)
      : left(random_matrix(backend, side, side, 1, RandomKey{1})),
        right(random_matrix(backend, side, side, 1, RandomKey{2})),
        out(backend, side, side) {}

  void run() const {
    out.backend().multiply(left.matrix(), right.matrix(), Transpose::none, out.matrix(), Write::overwrite);
  }
  [[nodiscard]] double flops() const { return 2.0 * out.span().size * left.matrix().cols; }

  Buffer<float> left;
  Buffer<float> right;
  Buffer<float> out;
};

}  // namespace carl::bench
