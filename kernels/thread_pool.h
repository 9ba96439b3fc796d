// The threads that help with parallel work, in the CPU's kernels and everywhere else.
//
// OpenMP is not used for this, because each of its loops waits for every thread of the team. On a busy
// machine one of them often has no core for milliseconds. Here a loop waits only for the pieces that were
// taken.
#pragma once

#include "kernels/view.h"

namespace carl {

struct ParallelWork {
  /// Of body(piece, thread), which must not throw.
  template <class Body>
  static ParallelWork of(Index pieces, int threads, const Body& body) {
    return {pieces, threads, &body, [](const void* erased, Index piece, int thread) noexcept {
              (*static_cast<const Body*>(erased))(piece, thread);
            }};
  }

  Index pieces = 0;
  int threads = 1;  ///< at most, with the caller's
  const void* context = nullptr;
  /// `thread` is 0 for the caller's, and below `threads` for the others.
  void (*do_piece)(const void* context, Index piece, int thread) noexcept = nullptr;
};

/// Starts the pieces in their order, and returns once all are done. Each calling thread has helpers of its
/// own, which end with it. A call from within a piece gets none. It also works in a child of fork().
void run_in_parallel(const ParallelWork& work);
using RunInParallel = decltype(&run_in_parallel);

/// From now on, the calling thread does all of its pieces itself.
void do_without_helpers();

}  // namespace carl
