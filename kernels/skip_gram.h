// One repeatable SGD step of skip-gram with negative sampling, over a batch of sequences of ids.
//
// In a sequence s, the positions i and j at distance k = |i - j|, 1 <= k <= window, make a pair of weight
// w_ij = (window + 1 - k) / window, which is the expectation of word2vec's randomly shrunk window. Pairs
// with s_i = s_j have weight 0. All centres of a sequence share its negatives n. Its loss is
//
//   sum_i [ sum_j -w_ij log sigmoid(centres[s_i] . contexts[s_j])
//           + negative_weight (sum_j w_ij) sum_{n != s_i} -log sigmoid(-centres[s_i] . contexts[n]) ]
//
// so the work is three small matrix products. Every gradient is taken at the tables as the batch found them.
// Then each row of either table moves by -rate * (its summed gradient) / max(1, uses / max_uses), where
// `uses` counts the row's places in `ids` (for contexts: in `ids` and `negatives`). Without that damping,
// a hub's many simultaneous gradients would overshoot where sequential SGD would have corrected itself.
#pragma once

#include "kernels/view.h"

namespace carl {

struct SkipGramBatch {
  static constexpr int kMaxLength = 32;  ///< of a sequence
  static constexpr int kMaxNegatives = 32;

  Output centres;
  Output contexts;  ///< may be `centres` itself, which then takes both moves
  Indices offsets;  ///< sequence i is ids[offsets[i]] to ids[offsets[i + 1] - 1]; offsets[0] is 0
  Indices ids;
  Matrix<const std::int32_t> negatives;  ///< one row a sequence
  int window = 1;
  float negative_weight = 1;  ///< negatives wanted for each pair, over negatives.cols
  float rate = 0;
  float max_uses = 1;
  double* loss = nullptr;  ///< added to; null saves computing it
};

}  // namespace carl
