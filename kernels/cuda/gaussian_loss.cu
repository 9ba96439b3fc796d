// The Gaussian regulariser and both of its gradients, in one pass.
#include "kernels/cuda/arithmetic.h"
#include "kernels/cuda/backend.h"
#include "kernels/cuda/reduce.h"

namespace carl::cuda {
namespace {

constexpr int kWarps = kBlock / kWarp;

/// A warp owns a pair of rows. The rows are distinct, so no other warp adds to the same gradient.
template <int Width>
__global__ void __launch_bounds__(kBlock) pull_together(GaussianLoss task, LossSum loss) {
  double sum = 0;
  for (Index i = global_warp(); i < task.rows.size; i += Index{gridDim.x} * kWarps) {
    const Index row = task.rows.data[i];
    const float weight = task.weights.data[i];
    float squares = 0;
    for (Index j = Width * lane_index(); j < task.encoded.cols; j += Width * kWarp) {
      auto difference = load<Floats<Width>>(row_of(task.vectors, row) + j);
      auto gradient = load<Floats<Width>>(row_of(task.vectors_gradient, row) + j);
      add_scaled(difference, -1, load<Floats<Width>>(row_of(task.encoded, i) + j));
      add_dot(squares, difference, difference);
      add_scaled(gradient, 2 * weight, difference);
      store(row_of(task.vectors_gradient, row) + j, gradient);
      store(row_of(task.encoded_gradient, i) + j, scaled(-2 * weight, difference));
    }
    sum += weight * squares;
  }
  add_loss(*shared_memory<BlockReduction>(), loss, sum);
}

}  // namespace

void CudaBackend::gaussian_loss(const GaussianLoss& task) {
  if (task.encoded.empty()) return;
  const Grid grid{"pull_together", context_.loss_blocks(divide_up(task.rows.size, kWarps)), kBlock,
                  sizeof(BlockReduction)};
  const auto run = [&](auto width) {
    launch(context_.queue, grid, pull_together<width>, task, context_.loss_sum(task.loss));
  };
  with_width(run, task.vectors, task.encoded, task.vectors_gradient, task.encoded_gradient);
}

}  // namespace carl::cuda
