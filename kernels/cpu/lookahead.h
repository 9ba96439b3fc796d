// Prefetching spread over the arithmetic that comes before the use.
//
// A core has room for only a dozen or two cache misses at a time, so asking for a whole step's rows at once
// would stall it as the loads themselves do. A product instead takes a few lines from this queue at each
// tile.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/cpu/simd.h"

namespace carl::cpu {

class Lookahead {
 public:
  explicit Lookahead(Index lines_per_tile) : floats_per_tile_(lines_per_tile * kLine) {}

  /// Forgets what has not been fetched.
  void clear() { next_ = count_ = 0; }

  /// Only a hint, which a full queue drops.
  void add(const float* data, Index size) {
    if (count_ < std::ssize(queue_)) queue_[count_++] = {data, size};
  }

  void fetch_some() {
    for (Index budget = floats_per_tile_; budget > 0 && next_ < count_;) {
      Run& run = queue_[next_];
      const Index size = std::min(budget, run.size);
      prefetch(run.data, size);
      run = {run.data + size, run.size - size};
      budget -= size;
      if (run.size == 0) ++next_;
    }
  }

 private:
  struct Run {
    const float* data;
    Index size;
  };

  std::array<Run, 256> queue_;
  Index floats_per_tile_;
  Index next_ = 0;
  Index count_ = 0;
};

}  // namespace carl::cpu
