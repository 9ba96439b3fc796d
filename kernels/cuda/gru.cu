// The GRU around its recurrence: the choice of precision, and the way from gate gradients to weight
// gradients.
//
//   dB = [dz dr]^T h and dn^T (r * h)     over all tokens
//   dP = each word's sum of [dz dr dn]    a segmented sum
//   dA = dP^T x,  dx = dP A,  db = the sum of dP's rows
#include <stdexcept>
#include <string>
#include <type_traits>

#include "kernels/cuda/backend.h"
#include "kernels/cuda/gru_recurrence.h"
#include "kernels/cuda/indexing.h"
#include "kernels/cuda/multiply.h"
#include "kernels/cuda/segmented_sum.h"

namespace carl::cuda {
namespace {

// Eight columns are one 32-byte sector of each row. So narrow a strip gives 48 blocks at dim 128.
constexpr int kStrip = 8;
constexpr int kStripRows = 64;
constexpr int kStripThreads = kStrip * kStripRows;

/// What is left of the gradients once the products are done.
struct Leftovers {
  Input projected_gradient;
  Input words_gradient;  ///< with its spare rows
  Input products;        ///< HalfWorkspace::products; empty in fp32
  const float* unscale;
};

/// A block sums a strip of dP's columns into db. To save launches, the blocks also copy dx, and take dB from
/// the products.
__global__ void __launch_bounds__(kStripThreads) finish_gradients(Leftovers left, GruGradients gradients) {
  const Index stride = Index{gridDim.x} * kStripThreads;
  const Index dim = gradients.weights.recurrent.cols;
  for (Index i = global_thread(); i < left.products.rows * dim; i += stride) {
    const Index row = i / dim;
    gradients.weights.recurrent.data[i] =
        *left.unscale * row_of(left.products, row)[(row < kN * dim ? 0 : dim) + i % dim];
  }
#pragma unroll 8
  for (Index i = global_thread(); i < gradients.words.rows * gradients.words.cols; i += stride)
    gradients.words.data[i] = left.words_gradient.data[i];

  const Input projected_gradient = left.projected_gradient;
  const Index column = Index{blockIdx.x} * kStrip + thread_index() % kStrip;
  const bool has_column = column < projected_gradient.cols;
  float sum = 0;
  if (has_column) {
#pragma unroll 16
    for (Index word = thread_index() / kStrip; word < projected_gradient.rows; word += kStripRows) {
      sum += row_of(projected_gradient, word)[column];
    }
  }
  float* const sums = shared_memory<float>();
  sums[thread_index()] = sum;
  __syncthreads();
  if (thread_index() >= kStrip || !has_column) return;
  for (int row = 1; row < kStripRows; ++row) sum += sums[row * kStrip + thread_index()];
  gradients.weights.bias.data[column] = sum;
}

template <class T>
Factor saved_vectors(const Activations<T>& saved, Vector first, int count) {
  const Index dim = saved.tokens.cols / kSavedVectors;
  return {saved.tokens, first * dim, count * dim};
}

Leftovers multiply_tokens(Context& context, const FloatWorkspace& workspace, Output recurrent) {
  const Activations<float>& saved = workspace.saved;
  const Index dim = recurrent.cols;
  multiply(context, saved_vectors(saved, kZ, 2), saved_vectors(saved, kState, 1), Transpose::left,
           recurrent.slice(0, 2 * dim), Write::overwrite);
  multiply(context, saved_vectors(saved, kN, 1), saved_vectors(saved, kResetState, 1), Transpose::left,
           recurrent.slice(2 * dim, dim), Write::overwrite);
  return {saved.projected_gradient, saved.words_gradient, {}, nullptr};
}

/// On tensor cores, reading the tokens costs more than the arithmetic. So one product serves, though half of
/// it is not needed.
Leftovers multiply_tokens(Context& context, const HalfWorkspace& workspace, Output /*recurrent*/) {
  const Activations<Half>& saved = workspace.saved;
  multiply(context, saved_vectors(saved, kZ, kGates), saved_vectors(saved, kState, 2), Transpose::left,
           workspace.products, Write::overwrite, GemmKind::half_factors);
  return {saved.projected_gradient, saved.words_gradient, workspace.products, workspace.unscale};
}

template <class T>
void write_gradients(Context& context, const GruBatch& batch, const Activations<T>& saved,
                     const Leftovers& left, const GruGradients& gradients) {
  constexpr GemmKind kKind = std::is_same_v<T, Half> ? GemmKind::tf32 : GemmKind::fp32;
  const Output projected = saved.projected_gradient;
  sum_terms(context, GroupedTerms{batch.use_offsets, batch.uses, nullptr, left.unscale},
            Matrix<const T>(saved.tokens), projected, Write::overwrite);
  multiply(context, projected, saved.words, Transpose::left, gradients.weights.input, Write::overwrite,
           kKind);
  if (!gradients.words.empty())
    multiply(context, projected, batch.weights.input, Transpose::none, saved.words_gradient, Write::overwrite,
             kKind);
  const Grid strips{"finish_gradients", divide_up(projected.cols, kStrip), kStripThreads,
                    kStripThreads * sizeof(float)};
  launch(context.queue, strips, finish_gradients, left, gradients);
}

bool uses_tensor_cores(const Context& context, Index dim) {
  return context.tensor_cores && dim == HalfWorkspace::kDim;
}

/// Calls `body` with the workspace of the recurrence that suits the card and the shape.
template <class Body>
void with_workspace(const Context& context, Carver& carver, const GruShape& shape, GruMode mode, Body body) {
  if (uses_tensor_cores(context, shape.dim)) {
    body(HalfWorkspace(carver, shape, mode));
  } else if (shape.dim <= FloatWorkspace::kMaxDim) {
    body(FloatWorkspace(carver, shape, mode));
  } else {
    throw std::runtime_error("the GRU on a GPU takes a dimension of at most " +
                             std::to_string(FloatWorkspace::kMaxDim) + ", not " + std::to_string(shape.dim));
  }
}

std::size_t workspace_bytes(const Context& context, const GruShape& shape, GruMode mode) {
  Carver carver;
  with_workspace(context, carver, shape, mode, [](const auto& /*workspace*/) {});
  return carver.bytes();
}

template <class Body>
void with_workspace(const Context& context, const GruBatch& batch, Body body) {
  if (static_cast<std::size_t>(batch.workspace.size) < workspace_bytes(context, batch.shape(), batch.mode)) {
    throw std::invalid_argument("the GRU's workspace is too small for its batch");
  }
  Carver carver(batch.workspace.data);
  with_workspace(context, carver, batch.shape(), batch.mode, body);
}

}  // namespace

bool CudaBackend::gru_needs_fp32(Index dim) const {
  return context_.tensor_cores && !uses_tensor_cores(context_, dim);
}

std::vector<Index> CudaBackend::gru_thresholds(Index dim) const {
  if (!uses_tensor_cores(context_, dim)) return {};
  const auto thresholds = HalfWorkspace::tile_thresholds(context_.queue.card());
  return {thresholds.begin(), thresholds.end()};
}

std::size_t CudaBackend::gru_workspace_bytes(const GruShape& shape, GruMode mode) const {
  return workspace_bytes(context_, shape, mode);
}

void CudaBackend::gru_forward(const GruBatch& batch, Output out) {
  if (batch.tokens.empty() || out.empty()) {
    context_.zero(out.flat());
    return;
  }
  with_workspace(context_, batch,
                 [&](const auto& workspace) { run_forward(context_, batch, workspace, out); });
}

void CudaBackend::gru_backward(const GruBatch& batch, Input out_gradient, const GruGradients& gradients) {
  if (batch.mode != GruMode::training) {
    throw std::invalid_argument("the GRU's backward pass needs a batch in training mode");
  }
  if (batch.tokens.empty() || out_gradient.empty()) {
    const GruWeights<float>& weights = gradients.weights;
    for (const auto values : {weights.input.flat(), weights.recurrent.flat(), weights.bias})
      context_.zero(values);
    context_.zero(gradients.words.flat());
    return;
  }
  with_workspace(context_, batch, [&](const auto& workspace) {
    run_backward(context_, batch, workspace, out_gradient);
    write_gradients(context_, batch, workspace.saved,
                    multiply_tokens(context_, workspace, gradients.weights.recurrent), gradients);
  });
}

}  // namespace carl::cuda
