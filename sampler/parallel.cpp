#include "sampler/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include "kernels/thread_pool.h"
#include "sampler/interruption.h"

namespace carl {

void parallel_for(Index count, Index grain, int threads, const std::function<void(Index, Index)>& work) {
  std::mutex failing;
  std::exception_ptr failure;
  std::atomic<Index> failed_at = count;
  const auto do_piece = [&](Index piece, int /*thread*/) {
    const Index begin = piece * grain;
    if (begin > failed_at) return;
    try {
      allow_interruption();
      work(begin, std::min(begin + grain, count));
    } catch (...) {
      const std::scoped_lock lock(failing);
      if (begin > failed_at) return;
      failed_at = begin;
      failure = std::current_exception();
    }
  };
  run_in_parallel(ParallelWork::of(divide_up(count, grain), threads, do_piece));
  if (failure) std::rethrow_exception(failure);
}

void parallel_jobs(int threads, const std::vector<std::function<void()>>& jobs) {
  parallel_for(std::ssize(jobs), 1, threads, [&](Index job, Index) { jobs[job](); });
}

}  // namespace carl
