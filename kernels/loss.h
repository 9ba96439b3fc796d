// The losses. Each computes its gradient in the same call, and adds its value to a double on the device, so
// that a training step never waits for the host.
#pragma once

#include "kernels/view.h"

namespace carl {

/// scale * sum over triplets (v, c, n) of -log sigmoid(u_c . u_v) - log sigmoid(-u_n . u_v).
/// A row may play any number of parts, within one triplet too.
struct TripletLoss {
  Input vectors;                        ///< u
  Matrix<const std::int32_t> triplets;  ///< three columns: the rows v, c and n
  float scale = 1;
  Output gradient;  ///< shaped like `vectors`; overwritten
  double* loss = nullptr;
};

/// The Gaussian regulariser: sum over i of weights[i] * |vectors[rows[i]] - encoded[i]|^2.
struct GaussianLoss {
  Input vectors;
  Input encoded;
  Indices rows;  ///< distinct
  Span<const float> weights;
  Output vectors_gradient;  ///< added to
  Output encoded_gradient;  ///< overwritten
  double* loss = nullptr;
};

/// Weighted cross-entropy with one softmax for each query i and group of keys. With
///
///   logit(i, j) = queries[i] . keys[j] / temperature + bias[j]
///
/// the loss is the sum over targets (i, j, w) of -w log softmax(logit(i, j)), the softmax running over the
/// keys of j's group. With no `keys`, the queries are their own keys: row i is then left out of its own
/// softmax (and is never its own target), and the gradients of both parts go to `queries_gradient`.
struct SoftmaxLoss {
  Input queries;
  Input keys;
  Indices groups;  ///< group g is the keys groups[g] to groups[g + 1] - 1; it may be empty
  Span<const float> bias;
  SparseRows targets;  ///< one row a query, with strictly rising columns
  float temperature = 1;
  Output queries_gradient;  ///< overwritten; empty where the queries are frozen
  Output keys_gradient;     ///< overwritten; empty with no `keys`
  double* loss = nullptr;
};

}  // namespace carl
