// A transformer layer: four products by cuBLAS, and between them attention, the activation and the norms.
// Each kernel adds the bias of the product before it.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/cuda/arithmetic.h"
#include "kernels/cuda/backend.h"
#include "kernels/cuda/multiply.h"
#include "kernels/cuda/reduce.h"
#include "kernels/cuda/scratch_sizes.h"

namespace carl::cuda {
namespace {

constexpr int kQueries = 64;  ///< of a block
constexpr int kKeys = 32;     ///< in shared memory at a time

struct Attention {
  Input projected;  ///< queries, keys and values, without their bias
  const float* bias;
  Indices offsets;
  Index blocks_per_text;
  Index width;  ///< of a head
  Output out;
};

/// A block owns kQueries tokens of one text, and blockIdx.y is the head. A thread keeps one query and its
/// sums in registers, padded with zeros to `Width`, and all threads read the same key at once. The softmax
/// takes one pass: whenever a score is the largest so far, the sums are scaled down to suit it.
template <int Width>
// NOLINTNEXTLINE(readability-function-cognitive-complexity): its unrolled loops share its registers
__global__ void __launch_bounds__(kQueries, 1) attend(Attention task) {
  constexpr int kQuads = Width / 4;
  float* const keys = shared_memory<float>();
  float* const values = keys + Index{kKeys} * Width;
  const std::int32_t* const text = task.offsets.data + blockIdx.x / task.blocks_per_text;
  const Index end = text[1];
  const Index first_query = text[0] + blockIdx.x % task.blocks_per_text * kQueries;
  if (first_query >= end) return;
  const Index token = first_query + thread_index();
  const Index head = blockIdx.y * task.width;
  const auto read = [&](Index row, Index third, int i) {
    const Index column = third * task.out.cols + head + i;
    return row < end && i < task.width ? row_of(task.projected, row)[column] + task.bias[column] : 0;
  };

  const float sharpness = 1 / sqrtf(static_cast<float>(task.width));
  Floats<4> query[kQuads];
  Floats<4> sums[kQuads] = {};
#pragma unroll
  for (int i = 0; i < Width; ++i) query[i / 4][i % 4] = sharpness * read(token, 0, i);
  float largest = -INFINITY;
  float total = 0;
  for (Index first = text[0]; first < end; first += kKeys) {
    __syncthreads();  // no thread still reads the keys before these
    for (int i = thread_index(); i < kKeys * Width; i += kQueries) {
      keys[i] = read(first + i / Width, 1, i % Width);
      values[i] = read(first + i / Width, 2, i % Width);
    }
    __syncthreads();
#pragma unroll 1
    for (Index key = 0; key < kKeys && first + key < end; ++key) {
      float score = 0;
#pragma unroll
      for (Index i = 0; i < kQuads; ++i)
        add_dot(score, query[i], load<Floats<4>>(keys + key * Width + 4 * i));
      if (score > largest) {
        const float factor = expf(largest - score);
        largest = score;
        total *= factor;
#pragma unroll
        for (Floats<4>& sum : sums) sum = scaled(factor, sum);
      }
      const float weight = expf(score - largest);
      total += weight;
#pragma unroll
      for (Index i = 0; i < kQuads; ++i)
        add_scaled(sums[i], weight, load<Floats<4>>(values + key * Width + 4 * i));
    }
  }
  const float inverse = 1 / total;
#pragma unroll
  for (int i = 0; i < Width; ++i) {
    if (token < end && i < task.width) row_of(task.out, token)[head + i] = inverse * sums[i / 4][i % 4];
  }
}

/// x = gelu(x + bias). A warp owns a row.
__global__ void activate(Output x, const float* bias) {
  const Index row = global_warp();
  if (row >= x.rows) return;
  for (Index i = lane_index(); i < x.cols; i += kWarp) {
    const float z = row_of(x, row)[i] + bias[i];
    row_of(x, row)[i] = 0.5F * z * (1 + erff(z * (1 / std::numbers::sqrt2_v<float>)));
  }
}

/// x = norm(x + bias). A warp owns a row, and each lane writes only what it has read itself.
__global__ void add_and_normalise(Output x, const float* bias, LayerNorm norm, float epsilon) {
  if (global_warp() >= x.rows) return;
  float* const row = row_of(x, global_warp());
  float mean = 0;
  for (Index i = lane_index(); i < x.cols; i += kWarp) mean += row[i] + bias[i];
  mean = warp_reduce(mean) / x.cols;
  const auto centred = [&](Index i) { return row[i] + bias[i] - mean; };
  float squares = 0;
  for (Index i = lane_index(); i < x.cols; i += kWarp) squares += centred(i) * centred(i);
  const float inverse = 1 / sqrtf(warp_reduce(squares) / x.cols + epsilon);
  for (Index i = lane_index(); i < x.cols; i += kWarp)
    row[i] = centred(i) * inverse * norm.scale[i] + norm.shift[i];
}

template <int Width>
void launch_attention(Queue& queue, const Attention& task, Index heads) {
  const Grid grid{"attend", (task.offsets.size - 1) * task.blocks_per_text, kQueries,
                  sizeof(float) * 2 * kKeys * Width, heads};
  launch(queue, grid, attend<Width>, task);
}

}  // namespace

void CudaBackend::transformer_layer(const TransformerLayer& layer, const TokenBatch& batch) {
  const Output states = batch.states;
  if (states.empty()) return;
  const TransformerShape& shape = layer.shape;
  float* const scratch = context_.matrix.reserve<float>(states.rows * floats_per_token(shape));
  const Output projected{scratch, states.rows, 3 * shape.dim};
  const Output attended{scratch + projected.size(), states.rows, shape.dim};
  const Output hidden{scratch, states.rows, shape.hidden};
  const auto apply = [&](const Affine& affine, Input in, Output out, Write write) {
    cuda::multiply(context_, in, affine.weights, Transpose::right, out, write,
                   context_.tensor_cores ? GemmKind::tf32 : GemmKind::fp32);
  };
  const auto add_to_states = [&](const Affine& affine, Input in, const LayerNorm& norm) {
    apply(affine, in, states, Write::add);
    launch(context_.queue, warp_each("add_and_normalise", states.rows), add_and_normalise, states,
           affine.bias, norm, shape.epsilon);
  };

  apply(layer.attention_in, states, projected, Write::overwrite);
  const Attention task{projected,
                       layer.attention_in.bias,
                       batch.offsets,
                       divide_up(batch.longest, kQueries),
                       shape.dim / shape.heads,
                       attended};
  constexpr int kWidest = TransformerShape::kWidestHead;
  const auto launch_for_width =
      task.width <= kWidest / 2 ? launch_attention<kWidest / 2> : launch_attention<kWidest>;
  launch_for_width(context_.queue, task, shape.heads);
  add_to_states(layer.attention_out, attended, layer.after_attention);
  apply(layer.widen, states, hidden, Write::overwrite);
  launch(context_.queue, warp_each("activate", hidden.rows), activate, hidden, layer.widen.bias);
  add_to_states(layer.narrow, hidden, layer.after_network);
}

}  // namespace carl::cuda
