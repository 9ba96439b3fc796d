// The GRU around its recurrence: the choice of precision, and the way from gate gradients to weight
// gradients.
//
//   dB = [dz dr]^T h and dn^T (r * h)     two products over all tokens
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

/// A thread lists one token under its word. `unscale` may be null.
__global__ void list_tokens(Indices tokens, const float* unscale, TermList list) {
  const Index token = global_thread();
  if (token >= tokens.size) return;
  list.keys[token] = tokens.data[token];
  list.terms[token] = {static_cast<std::int32_t>(token), unscale != nullptr ? *unscale : 1};
}

/// A block sums a strip of dP's columns into db. To save a launch, the blocks also unscale dB.
__global__ void __launch_bounds__(kStripThreads)
    finish_gradients(Input projected_gradient, const float* unscale, GruWeights<float> gradients) {
  if (unscale != nullptr) {
    const float factor = *unscale;
    const Index size = gradients.recurrent.rows * gradients.recurrent.cols;
    for (Index i = global_thread(); i < size; i += Index{gridDim.x} * kStripThreads) {
      gradients.recurrent.data[i] *= factor;
    }
  }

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
  gradients.bias.data[column] = sum;
}

template <class T>
void write_gradients(Context& context, const GruBatch& batch, const Activations<T>& saved,
                     const float* unscale, const GruGradients& gradients) {
  constexpr bool kIsHalf = std::is_same_v<T, Half>;
  constexpr GemmKind kOverTokens = kIsHalf ? GemmKind::half_factors : GemmKind::fp32;
  constexpr GemmKind kOverWords = kIsHalf ? GemmKind::tf32 : GemmKind::fp32;
  const Output recurrent = gradients.weights.recurrent;
  const Index dim = recurrent.cols;
  const auto vectors = [&](Vector first, int count) {
    return Factor(saved.tokens, first * dim, count * dim);
  };
  multiply(context, vectors(kZ, 2), vectors(kState, 1), Transpose::left, recurrent.slice(0, 2 * dim),
           Write::overwrite, kOverTokens);
  multiply(context, vectors(kN, 1), vectors(kResetState, 1), Transpose::left, recurrent.slice(2 * dim, dim),
           Write::overwrite, kOverTokens);

  const Output projected = saved.projected_gradient;
  const TermList list = reserve_terms(context, batch.tokens.size);
  launch(context.device, thread_each("list_tokens", list.count), list_tokens, batch.tokens, unscale, list);
  sum_terms(context, sort_terms(context, list, projected.rows), Matrix<const T>(saved.tokens), projected, {});

  multiply(context, projected, batch.words, Transpose::left, gradients.weights.input, Write::overwrite,
           kOverWords);
  multiply(context, projected, batch.weights.input, Transpose::none, gradients.words, Write::overwrite,
           kOverWords);
  const Grid strips{"finish_gradients", divide_up(projected.cols, kStrip), kStripThreads,
                    kStripThreads * sizeof(float)};
  launch(context.device, strips, finish_gradients, projected, unscale, gradients.weights);
}

const float* unscale_of(const FloatWorkspace& /*workspace*/) {
  return nullptr;
}
const float* unscale_of(const HalfWorkspace& workspace) {
  return workspace.unscale;
}

/// Calls `body` with the workspace of the recurrence that suits the card and the shape.
template <class Body>
void with_workspace(const Context& context, Carver& carver, const GruShape& shape, GruMode mode, Body body) {
  if (context.tensor_cores && shape.dim == HalfWorkspace::kDim) {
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
    write_gradients(context_, batch, workspace.saved, unscale_of(workspace), gradients);
  });
}

}  // namespace carl::cuda
