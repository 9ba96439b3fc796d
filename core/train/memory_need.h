#pragma once

#include "core/train/training_data.h"

namespace carl {

/// Bytes that a run needs. Each stage reserves room for its largest batch, and frees it before the next
/// begins.
struct MemoryNeed {
  // Of the back end's memory.
  double parameters = 0;   ///< with Adam's moments
  double batch = 0;        ///< all else that the steps hold: buffers, scratch, and the batches that wait
  double other_stage = 0;  ///< the most for any stage before or after the steps
  std::string other_stage_name;

  // Of the host's.
  double data = 0;  ///< the program, the training data, the graph that the walks follow, and a GPU's batches
  double result = 0;  ///< the parameters' copy as training ends
  double finish = 0;  ///< the vectors afterwards, when the parameters are gone

  [[nodiscard]] double backend_peak() const { return std::max(parameters + batch, other_stage); }
};

/// With several ranks, the parameters and the batch are those of each, and the rest is the first one's.
MemoryNeed memory_need(const RunContext& context, const TrainingData& data);

/// Says what training will need, and warns if that will not fit.
void report_memory(const RunContext& context, const TrainingData& data);

/// Throws InputError, with the bytes needed and free and what to change, if training will not fit.
void check_memory(const RunContext& context, const TrainingData& data);
/// The same, where the process may have `host_bytes` in all.
void check_memory(const Backend& backend, const MemoryNeed& need, double host_bytes);

}  // namespace carl
