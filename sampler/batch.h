// A training batch: whole walks, their distinct nodes, and what a loss needs, in rows of that list.
#pragma once

#include <vector>

#include "sampler/renumbering.h"
#include "sampler/walks.h"

namespace carl {

struct BatchSettings {
  int walks = 32;
  int window = 7;
  double distance_power = 0;  ///< a context k steps away weighs k^-power (softmax)
  int negatives = 1;          ///< triplets for each centre and context
  double negative_power = 0.75;
  int pool = 0;  ///< negatives of a pooled type come from this many draws for the batch; 0 turns pools off
  std::vector<TypeId> pooled_types;
  double correction = 0;  ///< a logit is lowered by this times log(the chance that its node is in a batch)
};

struct Batch {
  /// The nodes of the walks in rising order, and so grouped by type; then other negatives.
  Renumbering<NodeId> nodes;
  WalkList walks;
  std::vector<std::int32_t> walk_rows;  ///< walks.nodes, as places in `nodes`
  /// Every place on the walks, by rising node: the node in the upper half, and the place in the lower.
  std::vector<std::uint64_t> visits;

  std::vector<std::int32_t> triplets;  ///< centre, context, negative, centre...

  /// Each row's contexts, by rising column, with weights that sum to one over the batch.
  std::vector<std::int32_t> context_offsets;
  std::vector<std::int32_t> context_columns;
  std::vector<float> context_weights;
  std::vector<std::int32_t> type_offsets;  ///< where each type's rows start, and the end
  std::vector<float> bias;                 ///< of each row's logit
};

/// Batch number `step` is a function of the key and the step, so any thread may make any batch.
class BatchSampler {
 public:
  BatchSampler(const Walks& walks, const Visits& visits, BatchSettings settings, RandomKey key);
  /// The walks are saved apart from their sampler.
  BatchSampler(const Walks& walks, ArrayReader& file);
  void save(ArrayWriter& file) const;
  [[nodiscard]] const Walks& walks() const { return *walks_; }

  /// Fills the nodes, the walks and the triplets.
  void sample_triplets(Index step, Batch& batch) const;
  /// Fills the nodes, the walks, the contexts, the type offsets and the biases.
  void sample_contexts(Index step, Batch& batch) const;

 private:
  void sample_walks(Index step, Batch& batch) const;
  void list_contexts(Batch& batch) const;

  const Walks* walks_;
  BatchSettings settings_;
  RandomKey key_;
  std::vector<AliasTable> negatives_;  ///< one a type
  Array<float> bias_;
};

}  // namespace carl
