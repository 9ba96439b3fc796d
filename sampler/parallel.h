#pragma once

#include <functional>
#include <vector>

#include "kernels/view.h"

namespace carl {

/// Calls work(begin, end) for the pieces [0, grain), [grain, 2 grain), ... of [0, count), which do not depend
/// on the number of threads. Rethrows the exception of the earliest piece that threw, and may skip those
/// after it.
void parallel_for(Index count, Index grain, int threads, const std::function<void(Index, Index)>& work);

/// Does the jobs side by side, and starts them in their order.
void parallel_jobs(int threads, const std::vector<std::function<void()>>& jobs);

/// Calls work(i) for each i in [0, count), where each is about the work of one vector.
template <class Number = Index, class Work>
void parallel_each(Index count, int threads, const Work& work) {
  constexpr Index kGrain = 512;
  parallel_for(count, kGrain, threads, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) work(static_cast<Number>(i));
  });
}

}  // namespace carl
