// Everything that one training step reads, prepared on a sampler thread and sent in one upload.
#pragma once

#include "core/train/training_data.h"
#include "sampler/batch.h"

namespace carl {

/// A row is a place in sample.nodes. For a GPU, rows that take no part follow, up to a round_size.
struct StepBatch {
  explicit StepBatch(Backend& backend) : upload(backend) {}

  Batch sample;
  EncoderBatch content;
  Staged<std::int32_t> encoded_rows;  ///< for each row, its row of the encoder's output, or -1
  Staged<std::int32_t> free_nodes;    ///< for each row, its node if it uses its free vector, or -1
  Staged<float> pulls;                ///< hsg-sr: the regulariser's weight for each encoded row

  Staged<std::int32_t> triplets;
  StagedSparse contexts;
  Staged<std::int32_t> type_offsets;
  Staged<float> bias;
  BatchUpload upload;

  [[nodiscard]] Index rows() const { return std::ssize(free_nodes.host); }
};

class StepSampler {
 public:
  StepSampler(const TrainingData& data, const Walks& walks, int threads);

  /// Leaves the upload sealed. The batch is a function of the seed and the step; any thread may call this.
  void fill(Index step, StepBatch& batch) const;

 private:
  const TrainingData* data_;
  BatchSampler sampler_;
};

}  // namespace carl
