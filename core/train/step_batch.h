// Everything that one training step reads, prepared on a sampler thread and sent in one upload.
#pragma once

#include <deque>

#include "core/train/row_request.h"
#include "core/train/step_limits.h"
#include "core/train/training_data.h"
#include "core/train/walk_plan.h"
#include "sampler/batch.h"
#include "sampler/stream.h"

namespace carl {

/// A row is a place in sample.nodes. For a GPU, rows that take no part follow, up to a round_size.
struct StepBatch {
  explicit StepBatch(Backend& backend) : upload(backend) {}

  Batch sample;
  EncoderBatch content;
  Staged<std::int32_t> encoded_rows;  ///< for each row, its row of the encoder's output, or -1
  Staged<std::int32_t> free_nodes;    ///< for each row, its node if it uses its id embedding, or -1
  Staged<float> pulls;                ///< hsg-sr: the regulariser's weight for each encoded row

  Staged<std::int32_t> triplets;
  StagedSparse contexts;
  Staged<std::int32_t> type_offsets;
  Staged<float> bias;
  /// With several ranks, free_nodes and the content's words are places among the rows that these fetch.
  RowRequest node_request, word_request;
  BatchUpload upload;

  [[nodiscard]] Index rows() const { return std::ssize(free_nodes.host); }
};

class StepSampler {
 public:
  StepSampler(const TrainingData& data, const WalkPlan& plan, int ranks = 1);
  StepSampler(const Config& config, const Content& content, Index vocabulary, BatchSampler sampler,
              int ranks);

  [[nodiscard]] const BatchSampler& batches() const { return sampler_; }
  [[nodiscard]] const StepLimits& limits() const { return limits_; }

  /// Leaves the upload sealed. The batch is a function of the seed and the step; any thread may call this.
  void fill(Index step, StepBatch& batch) const;

 private:
  const Config* config_;
  const Content* content_;
  BatchSampler sampler_;
  int ranks_;
  StepLimits limits_;
};

/// One rank's batches for the steps from `first` to `end`, made ahead of their use. The ranks take a step
/// each at once, so the last round may have some beyond the end.
class BatchFeed {
 public:
  BatchFeed(const RunContext& context, const StepSampler& sampler, Index first, Index end, int rank,
            int ranks);

  /// Calls `step` with the next batch.
  void feed(const std::function<void(StepBatch&)>& step);
  [[nodiscard]] double waited_seconds() const { return stream_.waited_seconds(); }

 private:
  std::deque<StepBatch> batches_;
  Pacer pacer_;
  Stream stream_;  ///< last, so that its threads end first
};

}  // namespace carl
