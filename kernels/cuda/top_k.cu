// Top-k by filtering. A block owns a row and streams over it, keeping in shared memory the scores that beat
// its k-th best so far, and sorting them whenever they fill half the room. Few survive the first sort, so the
// cost is little more than one read of the row for every 512 results.
#include <algorithm>

#include "kernels/cuda/backend.h"
#include "kernels/cuda/indexing.h"

namespace carl::cuda {
namespace {

constexpr int kScoresPerThread = 4;
constexpr int kStride = kScoresPerThread * kBlock;
constexpr int kResultsPerPass = kStride / 2;

/// A score above its inverted column: distinct, never 0, and larger for the better entry.
using Rank = std::uint64_t;

struct Shared {
  Rank ranks[2 * kStride];
  int count;
};

__device__ Rank rank_of(float score, Index column) {
  constexpr std::uint32_t kSign = 0x80000000;
  const std::uint32_t bits = score == 0 ? 0 : __float_as_uint(score);  // -0 ties with 0
  const std::uint32_t ordered = (bits & kSign) != 0 ? ~bits : bits | kSign;
  return Rank{ordered} << 32 | ~static_cast<std::uint32_t>(column);
}

__device__ int column_of(Rank rank) {
  return static_cast<int>(~static_cast<std::uint32_t>(rank));
}

/// A bitonic sort, best first. Each round of exchanges ends in a barrier.
__device__ void sort_ranks(Rank* ranks, int count) {
  int size = 1;
  while (size < count) size *= 2;
  for (int i = count + thread_index(); i < size; i += kBlock) ranks[i] = 0;
  __syncthreads();
  for (int run = 2; run <= size; run *= 2) {
    for (int gap = run / 2; gap > 0; gap /= 2) {
      for (int pair = thread_index(); pair < size / 2; pair += kBlock) {
        const int i = 2 * pair - (pair & (gap - 1));
        const Rank first = ranks[i];
        const Rank second = ranks[i + gap];
        if ((first < second) == ((i & run) == 0)) {
          ranks[i] = second;
          ranks[i + gap] = first;
        }
      }
      __syncthreads();
    }
  }
}

/// Leaves the `wanted` best ranks below `ceiling` at the front of shared.ranks, in order.
__device__ void select_ranks(Shared& shared, const float* scores, Index size, Rank ceiling, int wanted) {
  if (thread_index() == 0) shared.count = 0;
  __syncthreads();  // also lets every thread finish with the previous pass's ranks
  Rank floor = 0;
  for (Index first = 0; first < size; first += kStride) {
    Rank ranks[kScoresPerThread];
#pragma unroll
    for (int i = 0; i < kScoresPerThread; ++i) {
      const Index column = first + i * kBlock + thread_index();
      ranks[i] = column < size ? rank_of(scores[column], column) : 0;
    }
#pragma unroll
    for (const Rank rank : ranks) {
      // The atomic decides only the order before the sort.
      if (floor < rank && rank < ceiling) shared.ranks[atomicAdd(&shared.count, 1)] = rank;
    }
    __syncthreads();  // the count is complete
    const int count = shared.count;
    __syncthreads();  // and all have read it before it changes
    if (count <= kStride && first + kStride < size) continue;
    if (thread_index() == 0) shared.count = wanted;
    sort_ranks(shared.ranks, count);
    floor = shared.ranks[wanted - 1];
  }
}

__global__ void __launch_bounds__(kBlock)
    select_best(Input scores, Matrix<std::int32_t> columns, Output values) {
  Shared& shared = *shared_memory<Shared>();
  const float* const row = row_of(scores, blockIdx.x);
  Rank ceiling = ~Rank{0};
  for (Index done = 0; done < columns.cols; done += kResultsPerPass) {
    const auto wanted = static_cast<int>(std::min(Index{kResultsPerPass}, columns.cols - done));
    select_ranks(shared, row, scores.cols, ceiling, wanted);
    for (int i = thread_index(); i < wanted; i += kBlock) {
      const int column = column_of(shared.ranks[i]);
      row_of(columns, blockIdx.x)[done + i] = column;
      row_of(values, blockIdx.x)[done + i] = row[column];
    }
    ceiling = shared.ranks[wanted - 1];
  }
}

}  // namespace

void CudaBackend::top_k(Input scores, Matrix<std::int32_t> columns, Output values) {
  if (columns.empty()) return;
  launch(context_.queue, {"select_best", scores.rows, kBlock, sizeof(Shared)}, select_best, scores, columns,
         values);
}

}  // namespace carl::cuda
