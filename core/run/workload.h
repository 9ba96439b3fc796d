#pragma once

#include <set>

#include "kernels/view.h"

namespace carl {

/// Those of kernels/backend.h.
enum class Operation {
  fill_uniform,
  multiply,
  join_rows,  ///< and its backward pass
  scatter_rows,
  sum_rows,
  spread_rows,
  top_k,
  gru_forward,
  gru_backward,
  transformer_layer,
  triplet_loss,
  gaussian_loss,
  softmax_loss,
  skip_gram,
  adam
};

/// What a run will ask of its device. The dimensions matter, as they choose among an operation's kernels.
struct Workload {
  std::set<Operation> operations;
  Index dim = 0;
  Index skip_gram_dim = 0;
};

}  // namespace carl
