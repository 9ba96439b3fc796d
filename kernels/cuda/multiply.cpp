#include "kernels/cuda/multiply.h"

#include "kernels/cuda/backend.h"

namespace carl::cuda {
namespace {

// cuBLAS reads a row-major matrix as its transpose, so it is asked for out^T = right^T left^T.
template <class T>
void multiply_into(Queue& queue, Factor left, Factor right, Transpose transpose, Matrix<T> out, Write write,
                   GemmKind kind) {
  if (out.empty()) return;
  const Index depth = transpose == Transpose::left ? left.rows : left.cols;
  if (depth == 0) {
    if (write == Write::overwrite) queue.zero(out.data, out.size() * sizeof(T));
    return;
  }
  queue.gemm({.kind = kind,
              .transpose_a = transpose == Transpose::right,
              .transpose_b = transpose == Transpose::left,
              .m = narrow(out.cols),
              .n = narrow(out.rows),
              .k = narrow(depth),
              .a = right.data,
              .lda = narrow(right.stride),
              .b = left.data,
              .ldb = narrow(left.stride),
              .beta = write == Write::add ? 1.0F : 0.0F,
              .c = out.data,
              .ldc = narrow(out.cols)});
}

}  // namespace

void multiply(Context& context, Factor left, Factor right, Transpose transpose, Output out, Write write,
              GemmKind kind) {
  multiply_into(context.queue, left, right, transpose, out, write, kind);
}

void multiply(Context& context, Factor left, Factor right, Transpose transpose, Matrix<Half> out) {
  multiply_into(context.queue, left, right, transpose, out, Write::overwrite, GemmKind::half);
}

void CudaBackend::multiply(Input left, Input right, Transpose transpose, Output out, Write write) {
  multiply_into(context_.queue, left, right, transpose, out, write, GemmKind::fp32);
}

}  // namespace carl::cuda
