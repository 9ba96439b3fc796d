#include "sampler/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>

#include "sampler/interruption.h"

namespace carl {

void parallel_for(Index count, Index grain, int threads, const std::function<void(Index, Index)>& work) {
  std::exception_ptr failure;
  std::atomic<Index> failed_at = count;
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (count > grain)
  for (Index begin = 0; begin < count; begin += grain) {
    if (begin > failed_at) continue;
    try {
      allow_interruption();
      work(begin, std::min(begin + grain, count));
    } catch (...) {
#pragma omp critical(carl_parallel_failure)
      if (begin < failed_at) {
        failed_at = begin;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace carl
