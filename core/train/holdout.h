#pragma once

#include "core/train/learner.h"
#include "core/train/walk_plan.h"

namespace carl {

/// A few edges of the training network that are kept from the walks for a while, to see how well the vectors
/// find edges that they were not shown. No node loses its last edge.
class Holdout {
 public:
  /// Holds no edge unless train.stop is `holdout`, and none in further training.
  explicit Holdout(const TrainingData& data);

  /// Whether the network could spare enough edges for a score to mean anything.
  [[nodiscard]] bool usable() const;
  [[nodiscard]] const EdgeSet& edges() const { return edges_; }

  /// The mean over relations of how high one end of an edge ranks the other, by cosine, among the ends of
  /// the other held-out edges: 1 for first, 0 for last, on a logarithmic scale.
  double score(Backend& backend, Learner& learner) const;
  /// The most of the back end's memory that this takes, beside the learner's.
  [[nodiscard]] Index score_bytes() const;

 private:
  const TrainingData* data_;
  EdgeSet edges_;
};

}  // namespace carl
