// The best scores of each row, by one pass over it with a heap of the best so far.
#include <algorithm>

#include "kernels/cpu/backend.h"

namespace carl::cpu {
namespace {

struct Candidate {
  float score;
  std::int32_t column;

  /// Better candidates sort first.
  bool operator<(const Candidate& other) const {
    return score > other.score || (score == other.score && column < other.column);
  }
};

/// Fills best[0, k) in falling order.
void select(Span<const float> scores, Candidate* best, Index k) {
  for (std::int32_t j = 0; j < k; ++j) best[j] = {scores.data[j], j};
  std::make_heap(best, best + k);  // with the worst on top
  float worst = best[0].score;
  for (Index j = k; j < scores.size; ++j) {
    if (scores.data[j] > worst) [[unlikely]] {
      std::pop_heap(best, best + k);
      best[k - 1] = {scores.data[j], static_cast<std::int32_t>(j)};
      std::push_heap(best, best + k);
      worst = best[0].score;
    }
  }
  std::sort_heap(best, best + k);
}

}  // namespace

void CpuBackend::top_k(Input scores, Matrix<std::int32_t> columns, Output values) {
  if (columns.empty()) return;
  const Index k = columns.cols;
  const Index grain = Team::rows_per_piece(scores.cols);
  team().for_each(divide_up(scores.rows, grain), [&](Index piece, Scratch scratch) {
    auto* const best = scratch.take<Candidate>(k);
    for (Index i = piece * grain; i < std::min(scores.rows, (piece + 1) * grain); ++i) {
      select({scores.row(i), scores.cols}, best, k);
      for (Index j = 0; j < k; ++j) {
        columns.row(i)[j] = best[j].column;
        values.row(i)[j] = best[j].score;
      }
    }
  });
}

}  // namespace carl::cpu
