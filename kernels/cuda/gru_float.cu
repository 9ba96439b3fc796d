// The fp32 recurrence; gru_recurrence.h has the formulas.
//
// A block runs every step of a tile of texts, and stops with the first, which is the longest. A thread owns
// one unit of the state for all texts of the tile, so each weight that it reads from the cache serves them
// all. The vectors that the weights multiply lie in shared memory as [unit][text], where every read is a
// broadcast. Texts never mix, so one that has ended may compute anything as long as it keeps none of it.
#include "kernels/cuda/arithmetic.h"
#include "kernels/cuda/gru_recurrence.h"
#include "kernels/cuda/gru_text.h"
#include "kernels/cuda/indexing.h"
#include "kernels/cuda/multiply.h"

namespace carl::cuda {
namespace {

// Up to this dimension a tile is 8 texts. Beyond it, registers and shared memory allow 4.
constexpr int kSmallDim = 256;
template <int Texts>
constexpr int kMaxThreads = Texts == 8 ? kSmallDim : FloatWorkspace::kMaxDim;

/// Gathers the words, and transposes B so that the forward pass reads neighbouring weights. A thread owns a
/// value of each.
__global__ void prepare_inputs(GruBatch batch, FloatWorkspace workspace) {
  const Index i = global_thread();
  const Output out = workspace.transposed;
  if (i < out.rows * out.cols) out.data[i] = row_of(batch.weights.recurrent, i % out.cols)[i / out.cols];
  gather_word_value(batch, workspace.saved.words, i);
  clear_spare_tokens(batch, workspace.saved.tokens);
}

/// sums[gate] += the sum over k < dim of weights[k * stride + gate * dim] * vectors[k].
template <int Gates, int Texts>
__device__ void add_products(Floats<Texts>* sums, const float* weights, int stride, int dim,
                             const Floats<Texts>* vectors) {
  // A small block has few warps to cover its loads with, and a large one few registers.
  [[maybe_unused]] constexpr int kLoadsInFlight = Texts == 8 ? 8 : 2;
#pragma unroll kLoadsInFlight
  for (int k = 0; k < dim; ++k) {
    const auto vector = load<Floats<Texts>>(vectors + k);
#pragma unroll
    for (int gate = 0; gate < Gates; ++gate) add_scaled(sums[gate], weights[k * stride + gate * dim], vector);
  }
}

template <int Texts>
__global__ void __launch_bounds__(kMaxThreads<Texts>)
    float_forward(GruBatch batch, FloatWorkspace workspace, Output out) {
  const int dim = static_cast<int>(blockDim.x);
  const int unit = thread_index();
  const Index first_text = Index{blockIdx.x} * Texts;
  auto* const states = shared_memory<Floats<Texts>>();
  auto* const reset_states = states + dim;
  const float* const weights = workspace.transposed.data + unit;
  const float* const bias = batch.weights.bias.data + unit;

  Text texts[Texts];
#pragma unroll
  for (int i = 0; i < Texts; ++i) texts[i] = Text::at(batch.offsets, first_text + i);
  Floats<Texts> h{};
  Floats<Texts> pooled{};

  for (int step = 0; step < texts[0].length; ++step) {
    Floats<Texts> sums[kGates];
#pragma unroll
    for (int i = 0; i < Texts; ++i) {
      const int word = step < texts[i].length ? batch.tokens.data[texts[i].first + step] : 0;
#pragma unroll
      for (int gate = 0; gate < kGates; ++gate) {
        sums[gate][i] = row_of(workspace.projected, word)[gate * dim + unit] + bias[gate * dim];
      }
    }
    store(states + unit, h);
    __syncthreads();  // h is whole, and the last step's r * h has been read

    add_products<2>(sums, weights, kGates * dim, dim, states);
    Floats<Texts> u;
    Floats<Texts> r;
    Floats<Texts> reset;
#pragma unroll
    for (int i = 0; i < Texts; ++i) {
      u[i] = sigmoid(-sums[kZ][i]);
      r[i] = sigmoid(sums[kR][i]);
      reset[i] = r[i] * h[i];
    }
    store(reset_states + unit, reset);
    __syncthreads();  // r * h is whole, and h has been read

    add_products<1>(sums + kN, weights + kN * dim, kGates * dim, dim, reset_states);
#pragma unroll
    for (int i = 0; i < Texts; ++i) {
      if (step >= texts[i].length) continue;
      const float n = tanhf(sums[kN][i]);
      if (batch.mode == GruMode::training) {
        float* const saved = row_of(workspace.saved.tokens, texts[i].first + step) + unit;
        saved[kZ * dim] = u[i];
        saved[kR * dim] = r[i];
        saved[kN * dim] = n;
        saved[kState * dim] = h[i];
      }
      h[i] += u[i] * (n - h[i]);
      pooled[i] += h[i];
    }
  }
#pragma unroll
  for (int i = 0; i < Texts; ++i) {
    if (first_text + i < out.rows) row_of(out, first_text + i)[unit] = pooled[i] * texts[i].share();
  }
}

template <int Texts>
__global__ void __launch_bounds__(kMaxThreads<Texts>)
    // NOLINTNEXTLINE(readability-function-cognitive-complexity): its unrolled loops share its registers
    float_backward(GruBatch batch, Output saved_tokens, Input out_gradient) {
  const int dim = static_cast<int>(blockDim.x);
  const int unit = thread_index();
  const Index first_text = Index{blockIdx.x} * Texts;
  auto* const all_dz = shared_memory<Floats<Texts>>();
  auto* const all_dr = all_dz + dim;
  auto* const all_dn = all_dr + dim;
  const float* const weights = batch.weights.recurrent.data + unit;

  Text texts[Texts];
  Floats<Texts> from_mean;
#pragma unroll
  for (int i = 0; i < Texts; ++i) {
    texts[i] = Text::at(batch.offsets, first_text + i);
    from_mean[i] = texts[i].length > 0 ? row_of(out_gradient, first_text + i)[unit] * texts[i].share() : 0;
  }
  Floats<Texts> carry{};  // the gradient of h from later steps

  for (int step = texts[0].length - 1; step >= 0; --step) {
    Floats<Texts> r;
    Floats<Texts> h;
    Floats<Texts> dz;
    Floats<Texts> dn;
#pragma unroll
    for (int i = 0; i < Texts; ++i) {
      const bool running = step < texts[i].length;
      const float* const saved = row_of(saved_tokens, running ? texts[i].first + step : 0) + unit;
      const float u = running ? saved[kZ * dim] : 0;
      const float n = running ? saved[kN * dim] : 0;
      r[i] = running ? saved[kR * dim] : 0;
      h[i] = running ? saved[kState * dim] : 0;
      const float g = running ? carry[i] + from_mean[i] : 0;
      carry[i] = g * (1 - u);
      dz[i] = carry[i] * u * (h[i] - n);
      dn[i] = g * u * (1 - n * n);
    }
    store(all_dz + unit, dz);
    store(all_dn + unit, dn);
    __syncthreads();  // dz and dn are whole, and the last step's dr has been read

    Floats<Texts> through_reset{};
    add_products<1>(&through_reset, weights + kN * dim * dim, dim, dim, all_dn);
    Floats<Texts> dr;
#pragma unroll
    for (int i = 0; i < Texts; ++i) {
      carry[i] += through_reset[i] * r[i];
      dr[i] = through_reset[i] * h[i] * r[i] * (1 - r[i]);
      if (step >= texts[i].length) continue;
      float* const saved = row_of(saved_tokens, texts[i].first + step) + unit;
      saved[kZ * dim] = dz[i];
      saved[kR * dim] = dr[i];
      saved[kN * dim] = dn[i];
      saved[kResetState * dim] = r[i] * h[i];
    }
    store(all_dr + unit, dr);
    add_products<1>(&carry, weights + kZ * dim * dim, dim, dim, all_dz);
    __syncthreads();  // dr is whole, and dz and dn have been read

    add_products<1>(&carry, weights + kR * dim * dim, dim, dim, all_dr);
  }
}

/// Calls `body` with the texts of a tile, as a constant, and a grid with `vectors` vectors a text.
template <class Body>
void with_tiles(const char* kernel, const GruShape& shape, int vectors, Body body) {
  const auto run = [&](auto texts) {
    body(texts, Grid{kernel, divide_up(shape.texts, texts), static_cast<int>(shape.dim),
                     vectors * shape.dim * sizeof(Floats<texts>)});
  };
  if (shape.dim <= kSmallDim) {
    run(std::integral_constant<int, 8>{});
  } else {
    run(std::integral_constant<int, 4>{});
  }
}

}  // namespace

FloatWorkspace::FloatWorkspace(Carver& carver, const GruShape& shape, GruMode mode)
    : saved(carver, shape, mode),
      projected(carver.take<float>(saved.words.rows, kGates * shape.dim)),
      transposed(carver.take<float>(shape.dim, kGates * shape.dim)) {}

void run_forward(Context& context, const GruBatch& batch, const FloatWorkspace& workspace, Output out) {
  const Output words = workspace.saved.words;
  launch(context.queue, thread_each("prepare_inputs", std::max(workspace.transposed.size(), words.size())),
         prepare_inputs, batch, workspace);
  multiply(context, words, batch.weights.input, Transpose::right, workspace.projected, Write::overwrite);
  with_tiles("float_forward", batch.shape(), 2, [&](auto texts, const Grid& grid) {
    launch(context.queue, grid, float_forward<texts>, batch, workspace, out);
  });
}

void run_backward(Context& context, const GruBatch& batch, const FloatWorkspace& workspace,
                  Input out_gradient) {
  with_tiles("float_backward", batch.shape(), 3, [&](auto texts, const Grid& grid) {
    launch(context.queue, grid, float_backward<texts>, batch, workspace.saved.tokens, out_gradient);
  });
}

}  // namespace carl::cuda
