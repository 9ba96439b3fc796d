// Fits one scorer: a softmax over each query's candidates, by Adam.
#pragma once

#include "core/model/scorer.h"
#include "kernels/backend.h"

namespace carl {

/// One query. Each member has a row for each candidate.
struct Example {
  HostMatrix features;
  std::vector<float> targets;  ///< they sum to the weight of the query
  std::vector<float> offsets;  ///< the logarithm of how many candidates a sampled one stands for
};

/// Some examples, end to end. The last column of `features` is 1.
struct ExampleBatch {
  HostMatrix features;
  std::vector<float> targets, offsets;
  std::vector<Index> ends;
};

/// The summed cross-entropy of a batch. Sets the gradient of the scorer's weights and output. The back end
/// must be the CPU's.
double scorer_loss(Backend& backend, const Scorer& scorer, const ExampleBatch& batch, Scorer& gradient);

/// Starts from a linear score with these weights, around which it has a normal prior. The precisions are
/// those of the weights on standardised features. The result's features are not named.
Scorer fit_scorer(Backend& backend, std::span<const Example* const> examples, std::span<const float> start,
                  std::span<const float> precisions, RandomKey key);

}  // namespace carl
