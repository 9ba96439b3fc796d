// What operations and Context::size_scratch must agree on.
#pragma once

#include <algorithm>

#include "kernels/transformer.h"

namespace carl::cuda {

/// A segmented sum cuts its list of terms into runs of this many.
constexpr int kRun = 64;
constexpr int kTermsPerTriplet = 4;
/// The softmax loss takes its queries in slices of at most this many scores (64 MiB), or else one at a time.
constexpr Index kMaxScores = Index{1} << 24;

/// The scratch of a transformer's layer, for each token.
constexpr Index floats_per_token(const TransformerShape& shape) {
  return std::max(4 * shape.dim, shape.hidden);
}

}  // namespace carl::cuda
