#pragma once

#include "kernels/view.h"

namespace carl {

/// Rows that are gathered from one or two matrices. Row i is
///
///   x = first[first_rows[i]] + second[second_rows[i]]
///
/// or, with `unit`, x / sqrt(|x|^2 + kLengthFloor). The row number -1 stands for zeros.
struct JoinedRows {
  static constexpr float kLengthFloor = 1e-12F;

  Input first;
  Indices first_rows;  ///< with none, the rows of `first` are taken in order
  Input second;
  Indices second_rows;  ///< with none, there is no second term
  bool unit = false;
};

struct JoinedGradients {
  Output sums;  ///< of each x; overwritten
  Output
      first;  ///< may be empty; otherwise each of first_rows, which are distinct, gets the gradient of its x
};

}  // namespace carl
