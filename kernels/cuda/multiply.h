// Row-major matrix products on cuBLAS.
#pragma once

#include "kernels/cuda/context.h"

namespace carl::cuda {

/// A row-major factor of a product: a matrix, or a run of its columns.
struct Factor {
  template <class T>
  Factor(Matrix<T> matrix) : Factor(matrix, 0, matrix.cols) {}
  template <class T>
  Factor(Matrix<T> matrix, Index first_column, Index columns)
      : data(matrix.data + first_column), rows(matrix.rows), cols(columns), stride(matrix.cols) {}

  const void* data;
  Index rows;
  Index cols;
  Index stride;
};

/// out = left * right, after transposing at most one of them. `kind` names the type of the factors.
void multiply(Context& context, Factor left, Factor right, Transpose transpose, Output out, Write write,
              GemmKind kind = GemmKind::fp32);
/// The same for factors and a result in half precision. The result is overwritten.
void multiply(Context& context, Factor left, Factor right, Transpose transpose, Matrix<Half> out);

}  // namespace carl::cuda
