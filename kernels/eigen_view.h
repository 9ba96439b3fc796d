// Eigen's view of a HostMatrix, for the few source files that do algebra on the host.
#pragma once

#include <Eigen/Core>

#include "kernels/host_matrix.h"

namespace carl {

using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

inline Eigen::Map<RowMajor> view(HostMatrix& matrix) {
  return {matrix.values.data(), matrix.rows, matrix.cols};
}

inline Eigen::Map<const RowMajor> view(const HostMatrix& matrix) {
  return {matrix.values.data(), matrix.rows, matrix.cols};
}

}  // namespace carl
