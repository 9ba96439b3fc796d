#pragma once

#include "core/train/problem.h"

namespace carl {

/// Bytes of a back end's memory that training needs, for the largest batch that the walks can make.
struct MemoryNeed {
  double parameters = 0;  ///< with Adam's moments
  double batch = 0;
};

MemoryNeed memory_need(const Backend& backend, const Problem& problem);

/// Throws InputError, with the bytes needed and free and what to change, if training will not fit.
void check_memory(const Backend& backend, const Problem& problem);

}  // namespace carl
