#pragma once

#include "core/train/training_data.h"

namespace carl {

/// Bytes that training needs, for the largest batch that the walks can make. The first two are of the back
/// end's memory, and the others of the host's.
struct MemoryNeed {
  double parameters = 0;  ///< with Adam's moments
  double batch = 0;
  double data = 0;    ///< the program, the training data, and the graph that the walks follow
  double result = 0;  ///< the parameters' copy as training ends
  double finish = 0;  ///< the vectors afterwards, when the parameters are gone
};

MemoryNeed memory_need(const Backend& backend, const TrainingData& data);

/// Says what training will need, and warns if that will not fit.
void report_memory(const Backend& backend, const TrainingData& data, Reporter& reporter,
                   const Job* job = nullptr);

/// Throws InputError, with the bytes needed and free and what to change, if training will not fit.
void check_memory(const Backend& backend, const TrainingData& data, const Job* job = nullptr);
/// The same, where the process may have `host_bytes` in all.
void check_memory(const Backend& backend, const MemoryNeed& need, double host_bytes);

}  // namespace carl
