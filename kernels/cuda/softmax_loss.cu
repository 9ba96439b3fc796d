// The softmax loss: one product for the scores, a kernel that replaces them by their gradient, and a product
// for each of the two gradients.
#include <algorithm>
#include <cmath>

#include "kernels/cuda/backend.h"
#include "kernels/cuda/multiply.h"
#include "kernels/cuda/reduce.h"
#include "kernels/cuda/scratch_sizes.h"

namespace carl::cuda {
namespace {

struct Range {
  Index begin;
  Index end;
};

__device__ void clear(float* scores, Range keys) {
  for (Index j = keys.begin + thread_index(); j < keys.end; j += kBlock) scores[j] = 0;
}

/// Turns one group's scores into (total weight * softmax - target weight) / temperature, and returns this
/// thread's share of the loss. The key `excluded` has no part in it.
__device__ double differentiate_group(BlockReduction& shared, const SoftmaxLoss& task, float* scores,
                                      Range keys, Range targets, Index excluded) {
  const float sharpness = 1 / task.temperature;
  const auto logit = [&](Index j) {
    return j == excluded ? -INFINITY : fmaf(scores[j], sharpness, task.bias.size > 0 ? task.bias.data[j] : 0);
  };
  const Index first_key = keys.begin + thread_index();
  const Index first_target = targets.begin + thread_index();
  const std::int32_t* const columns = task.targets.columns.data;
  const float* const weights = task.targets.values.data;

  float largest = -INFINITY;
  for (Index j = first_key; j < keys.end; j += kBlock) largest = fmaxf(largest, logit(j));
  largest = block_reduce(shared, largest, [](float a, float b) { return fmaxf(a, b); });
  float partition = 0;
  for (Index j = first_key; j < keys.end; j += kBlock) partition += expf(logit(j) - largest);
  partition = block_reduce(shared, partition);

  double loss = 0;
  float weight = 0;
  for (Index t = first_target; t < targets.end; t += kBlock) {
    loss += weights[t] * (largest - logit(columns[t]) + logf(partition));
    weight += weights[t];
  }
  weight = block_reduce(shared, weight);  // past its barrier, no thread still reads another's score

  const float factor = sharpness * weight / partition;
  for (Index j = first_key; j < keys.end; j += kBlock) scores[j] = factor * expf(logit(j) - largest);
  __syncthreads();  // a target's column belongs to another thread in the loop above
  for (Index t = first_target; t < targets.end; t += kBlock) scores[columns[t]] -= sharpness * weights[t];
  return loss;
}

/// A block owns a query, and takes its groups in turn. Row 0 of `scores` is that of `first_query`.
/// Left to choose its own number of resident blocks, the compiler spills.
__global__ void __launch_bounds__(kBlock, 3)
    differentiate_scores(SoftmaxLoss task, Output scores, Index first_query, bool own_keys, LossSum loss) {
  BlockReduction& shared = *shared_memory<BlockReduction>();
  double sum = 0;
  for (Index i = blockIdx.x; i < scores.rows; i += gridDim.x) {
    const Index query = first_query + i;
    float* const row = row_of(scores, i);
    const Index last_target = task.targets.offsets.data[query + 1];
    Range targets{0, task.targets.offsets.data[query]};
    Range keys{0, task.groups.data[0]};
    clear(row, keys);
    for (Index group = 1; group < task.groups.size; ++group) {
      keys = {keys.end, task.groups.data[group]};
      targets = {targets.end, lower_bound(task.targets.columns.data, targets.end, last_target, keys.end)};
      if (targets.begin == targets.end) {
        clear(row, keys);
      } else {
        sum += differentiate_group(shared, task, row, keys, targets, own_keys ? query : -1);
      }
    }
    clear(row, {keys.end, scores.cols});
  }
  add_loss(shared, loss, sum);
}

}  // namespace

void CudaBackend::softmax_loss(const SoftmaxLoss& task) {
  if (task.targets.columns.empty()) {
    context_.zero(task.queries_gradient.flat());
    context_.zero(task.keys_gradient.flat());
    return;
  }
  const bool own_keys = task.keys.empty();
  const Input keys = own_keys ? task.queries : task.keys;
  const Output keys_gradient = own_keys ? task.queries_gradient : task.keys_gradient;
  const Index slice = std::clamp<Index>(kMaxScores / keys.rows, 1, task.queries.rows);
  float* const scratch = context_.matrix.reserve<float>(slice * keys.rows);
  const GemmKind kind = context_.tensor_cores ? GemmKind::tf32 : GemmKind::fp32;

  for (Index first = 0; first < task.queries.rows; first += slice) {
    const Input queries = task.queries.slice(first, std::min(slice, task.queries.rows - first));
    const Output scores{scratch, queries.rows, keys.rows};
    cuda::multiply(context_, queries, keys, Transpose::right, scores, Write::overwrite, kind);
    const Grid grid{"differentiate_scores", context_.loss_blocks(queries.rows), kBlock,
                    sizeof(BlockReduction)};
    launch(context_.queue, grid, differentiate_scores, task, scores, first, own_keys,
           context_.loss_sum(task.loss));
    cuda::multiply(context_, scores, queries, Transpose::left, keys_gradient,
                   first == 0 ? Write::overwrite : Write::add, kind);
    if (task.queries_gradient.empty()) continue;
    cuda::multiply(context_, scores, keys, Transpose::none, task.queries_gradient.slice(first, queries.rows),
                   own_keys ? Write::add : Write::overwrite, kind);
  }
}

}  // namespace carl::cuda
