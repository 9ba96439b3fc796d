#pragma once

#include "core/config/config.h"
#include "kernels/random.h"

namespace carl {

/// What a run draws random numbers for. New purposes go at the end, so that a seed keeps its results.
enum class Draws {
  words,
  gru,
  features,
  table,
  walks,
  negatives,
  dropout,
  hubs = 8,
  skip_gram,
  online,
  validation_split,
  ranking,
  hub_pull,
  topics
};

inline RandomKey stream_key(const Config& config, Draws purpose) {
  return RandomKey{static_cast<std::uint64_t>(config.train.seed)}.fork(purpose);
}

}  // namespace carl
