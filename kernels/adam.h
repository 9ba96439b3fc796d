// Adam (Kingma and Ba 2015) with decoupled weight decay. For each value p with gradient g:
//
//   m = beta1 m + (1 - beta1) g
//   v = beta2 v + (1 - beta2) g^2
//   p = (1 - rate decay) p - rate (m / (1 - beta1^step)) / (sqrt(v / (1 - beta2^step)) + epsilon)
#pragma once

#include "kernels/view.h"

namespace carl {

struct AdamSettings {
  float rate = 0;
  float decay = 0;
  Index step = 1;  ///< counted from 1, over the whole run; lazy rows use it too
  float beta1 = 0.9F;
  float beta2 = 0.999F;
  float epsilon = 1e-8F;
};

/// Three matrices of one shape, all updated in place.
struct AdamState {
  Output values;
  Output mean;      ///< m
  Output variance;  ///< v
};

/// One step for a matrix. Row i of its gradient is
///
///   gradient[i] + (spread * source)[i]
///
/// where `gradient` may end before `rows` does, and `spread` has a row for each of `rows` or none.
struct AdamUpdate {
  AdamState state;
  AdamSettings settings;
  Input gradient;
  /// A lazy update changes row rows[i] by row i of the gradient, and leaves the other rows and their moments.
  /// Its rows are distinct, but for -1, which is skipped. Any other update has a whole `gradient` alone.
  bool lazy = false;
  Indices rows;
  SparseRows spread;
  Input source;
};

}  // namespace carl
