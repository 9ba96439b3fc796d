#pragma once

#include <functional>

#include "kernels/view.h"

namespace carl {

/// Calls work(begin, end) for the pieces [0, grain), [grain, 2 grain), ... of [0, count), which do not depend
/// on the number of threads. Rethrows the exception of the earliest piece that threw.
void parallel_for(Index count, Index grain, int threads, const std::function<void(Index, Index)>& work);

}  // namespace carl
