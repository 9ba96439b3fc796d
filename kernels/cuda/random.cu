// Uniform random numbers from cuRAND's Philox.
#include "kernels/cuda/backend.h"
#include "kernels/cuda/indexing.h"

namespace carl::cuda {
namespace {

/// A thread draws one block of four words. 2 u - 1 is exact, so fusing it changes no bit.
__global__ void draw_uniform(Span<float> out, float bound, RandomKey key) {
  const Index first = 4 * global_thread();
  const PhiloxBlock words = random_block(key, global_thread());
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    if (first + i < out.size) out.data[first + i] = bound * (2 * unit_float(words[i]) - 1);
  }
}

}  // namespace

void CudaBackend::fill_uniform(Span<float> out, float bound, RandomKey key) {
  if (out.empty()) return;
  launch(context_.queue, thread_each("draw_uniform", divide_up(out.size, 4)), draw_uniform, out, bound, key);
}

}  // namespace carl::cuda
