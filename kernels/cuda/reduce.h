// Reductions over a warp, a block and a launch. Each adds in a fixed order, so it repeats bit for bit.
#pragma once

#include "kernels/cuda/indexing.h"

namespace carl::cuda {

struct Add {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return a + b;
  }
};

/// Combines the values of each aligned run of `Lanes` lanes, and gives the result to all of them.
template <int Lanes = kWarp, class T, class Combine = Add>
__device__ T warp_reduce(T value, Combine combine = {}) {
#pragma unroll
  for (int mask = Lanes / 2; mask > 0; mask /= 2) value = combine(value, shuffle_xor(value, mask));
  return value;
}

/// Shared memory for the reductions of a block of kBlock threads.
struct BlockReduction {
  double warp_results[kBlock / kWarp];
  bool is_last_block;
};

/// Gives the result to every thread. It is also a barrier.
template <class T, class Combine = Add>
__device__ T block_reduce(BlockReduction& shared, T value, Combine combine = {}) {
  value = warp_reduce(value, combine);
  if (lane_index() == 0) store(&shared.warp_results[warp_index()], value);
  __syncthreads();  // every warp's result is there
  value = load<T>(&shared.warp_results[0]);
#pragma unroll
  for (int warp = 1; warp < kBlock / kWarp; ++warp)
    value = combine(value, load<T>(&shared.warp_results[warp]));
  __syncthreads();  // and has been read, before the next reduction overwrites it
  return value;
}

/// Adds every thread's value to the total, without a second launch: blocks leave their sums in memory, and
/// whichever finishes last adds them up in the order of the blocks.
__device__ inline void add_loss(BlockReduction& shared, const LossSum& loss, double value) {
  if (loss.total == nullptr) return;
  volatile double* const block_sums = loss.block_sums;  // volatile reads skip this multiprocessor's cache
  value = block_reduce(shared, value);
  if (thread_index() == 0) {
    block_sums[blockIdx.x] = value;
    __threadfence();  // the sum is visible before the count says so
    // The count wraps to zero at the last block, ready for the next launch.
    shared.is_last_block = atomicInc(loss.finished_blocks, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();  // and the others' sums are read only after the count
  }
  __syncthreads();
  if (!shared.is_last_block) return;
  double sum = 0;
  for (unsigned block = threadIdx.x; block < gridDim.x; block += kBlock) sum += block_sums[block];
  sum = block_reduce(shared, sum);
  if (thread_index() == 0) *loss.total += sum;
}

}  // namespace carl::cuda
