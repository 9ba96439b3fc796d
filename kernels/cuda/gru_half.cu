// The tensor-core recurrence; gru_recurrence.h has the formulas, and gru_tile.h the layouts.
//
// A block runs every step of a tile of texts, and stops with the first, which is the longest. A step is two
// rounds of products with a barrier after each, while cp.async fetches the inputs of the steps to come. The
// state, its gradient and all sums stay in fp32 registers; only the factors of products are rounded.
//
// A text is one column of every product, so texts never mix. Nothing is fetched for a text at a step beyond
// its end: its column computes on whatever the stage holds, and none of that is kept.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/cuda/gru_tile.h"
#include "kernels/cuda/multiply.h"
#include "kernels/cuda/reduce.h"

namespace carl::cuda {
namespace {

using namespace tile;

// Rows in shared memory have a place for each gate. Other vectors borrow one that is free at the time.
constexpr int kStateOperand = 0;
constexpr int kResetOperand = 1;
constexpr int kStagedState = kN;

/// A thread rounds two values, which `value(i)` gives. The workspace's padding has room for the partner of an
/// odd last one.
template <class Value>
__device__ void round_pair(Matrix<Half> out, Value value) {
  const Index size = out.rows * out.cols;
  const Index i = 2 * global_thread();
  if (i < size) store(out.data + i, to_halves(value(i), i + 1 < size ? value(i + 1) : 0));
}

/// Gathers and rounds the words, rounds A, and lays out B and B^T: a block for each row of the fragments.
__global__ void __launch_bounds__(kThreads) round_inputs(GruBatch batch, HalfWorkspace workspace) {
  if (global_thread() == 0) *workspace.largest_gradient = 0;
  round_pair(workspace.words, [&](Index i) { return gather_word_value(batch, workspace.saved.words, i); });
  round_pair(workspace.input, [&](Index i) { return batch.weights.input.data[i]; });
  clear_spare_tokens(batch, workspace.saved.tokens);
  if (blockIdx.x >= workspace.fragments.rows) return;
  const int matrix = static_cast<int>(blockIdx.x) / kFragments;
  const float* const gate = batch.weights.recurrent.data + matrix % kGates * kDim * kDim;
  const auto weight = [&](int unit, int k) {
    return gate[matrix < kGates ? unit * kDim + k : k * kDim + unit];
  };
  store(row_of(workspace.fragments, blockIdx.x) + thread_index(),
        make_fragment(thread_index(), static_cast<int>(blockIdx.x) % kFragments, weight));
}

__device__ Half* saved_token(const HalfWorkspace& workspace, int token) {
  return workspace.saved.tokens.data + Index{token} * (kSavedVectors * kDim);
}

/// A lane's two texts of one group.
struct TextPair {
  Text texts[2];

  TextPair() = default;
  __device__ TextPair(Indices offsets, Index first_text, int group)
      : texts{Text::at(offsets, first_text + text_of(group, 0)),
              Text::at(offsets, first_text + text_of(group, 1))} {}

  [[nodiscard]] __device__ bool is_running(int cell, int step) const { return step < texts[cell % 2].length; }
};

template <int Texts>
__global__ void __launch_bounds__(kThreads, 1)
    // NOLINTNEXTLINE(readability-function-cognitive-complexity): its unrolled loops share its registers
    half_forward(GruBatch batch, HalfWorkspace workspace, Output out) {
  constexpr int kGroups = Texts / kGroup;
  constexpr int kStages = Shared<Texts>::kStages;
  Shared<Texts>& shared = *shared_memory<Shared<Texts>>();
  const Index first_text = Index{blockIdx.x} * Texts;
  const int steps = Text::at(batch.offsets, first_text).length;
  const bool training = batch.mode == GruMode::training;

  // Gathers a step's projected word into its stage, as one group of copies. The word is read a call ahead, so
  // that starting a copy does not wait for it.
  const Team<Texts> team(batch.offsets, first_text);
  const std::int32_t* const tokens = batch.tokens.data + team.text.first;
  int word = team.text.length > 0 ? tokens[0] : 0;
  const auto fetch = [&](int step) {
    if (step < team.text.length) {
      team.template fetch<kGates>(shared.stages[step % kStages], kZ,
                                  workspace.projected.data + Index{word} * (kGates * kDim));
    }
    commit_copies();
    if (step + 1 < team.text.length) word = tokens[step + 1];
  };
  for (int step = 0; step < kStages - 1; ++step) fetch(step);

  const Weights weights[kGates] = {
      {workspace.fragments, kZ}, {workspace.fragments, kR}, {workspace.fragments, kN}};
  Floats<2> bias[kGates];
#pragma unroll
  for (int gate = 0; gate < kGates; ++gate) {
    const float* const own = batch.weights.bias.data + gate * kDim + first_unit();
    bias[gate] = {{own[0], own[1]}};
  }
  // A x + b + B * operand
  const auto gate_sum = [&](Vector gate, const Row* stage, int group, const Operand& operand) {
    Cells sum = read_cells(stage, group, gate);
#pragma unroll
    for (int i = 0; i < 4; ++i) sum[i] += bias[gate][i / 2];
    add_product(sum, weights[gate], operand);
    return sum;
  };

  TextPair texts[kGroups];
  Cells h[kGroups]{};
  Cells pooled[kGroups]{};
#pragma unroll
  for (int group = 0; group < kGroups; ++group) {
    texts[group] = TextPair(batch.offsets, first_text, group);
    write_cells(shared.operands, group, kStateOperand, h[group]);
  }

  for (int step = 0; step < steps; ++step) {
    wait_for_copies<kStages - 2>();
    __syncthreads();  // h and this step's stage are whole; r * h and the last step's stage have been read
    fetch(step + kStages - 1);
    Row* const stage = shared.stages[step % kStages];
    const bool saving = training && step < team.text.length;
    Half* const saved = saved_token(workspace, saving ? team.text.first + step : 0);

    // All groups read shared memory before any writes, as the compiler cannot move a read above a write.
    Cells u[kGroups];
    Cells r[kGroups];
#pragma unroll
    for (int group = 0; group < kGroups; ++group) {
      const Operand state(shared.operands, group, kStateOperand);
      r[group] = gate_sum(kR, stage, group, state);
      u[group] = gate_sum(kZ, stage, group, state);
    }
    if (saving) team.template save<1>(shared.operands, kStateOperand, saved + kState * kDim);
#pragma unroll
    for (int group = 0; group < kGroups; ++group) {
      Cells reset;
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        // The shorter way to a sigmoid, which r takes, would leave a small u with no correct digit.
        u[group][i] = fast_reciprocal(1 + fast_exp2(std::numbers::log2e_v<float> * u[group][i]));
        r[group][i] = 0.5F + 0.5F * fast_tanh(0.5F * r[group][i]);
        reset[i] = r[group][i] * h[group][i];
      }
      write_cells(shared.operands, group, kResetOperand, reset);
      // Each replaces the input that this thread made it from, on its way to device memory.
      write_cells(stage, group, kZ, u[group]);
      write_cells(stage, group, kR, r[group]);
    }
    __syncthreads();  // u, r and r * h are whole, and h has been read

    Cells n[kGroups];
#pragma unroll
    for (int group = 0; group < kGroups; ++group) {
      n[group] = gate_sum(kN, stage, group, Operand(shared.operands, group, kResetOperand));
    }
    if (saving) team.template save<2>(stage, kZ, saved);
#pragma unroll
    for (int group = 0; group < kGroups; ++group) {
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const float next = h[group][i] + u[group][i] * (fast_tanh(n[group][i]) - h[group][i]);
        if (texts[group].is_running(i, step)) {
          h[group][i] = next;
          pooled[group][i] += next;
        }
      }
      write_cells(shared.operands, group, kStateOperand, h[group]);
    }
  }

#pragma unroll
  for (int group = 0; group < kGroups; ++group) {
#pragma unroll
    for (int which = 0; which < 2; ++which) {
      const Index text = first_text + text_of(group, which);
      if (text >= out.rows) continue;
      const float share = texts[group].texts[which].share();
      row_of(out, text)[first_unit()] = share * pooled[group][which];
      row_of(out, text)[first_unit() + 1] = share * pooled[group][which + 2];
      if (training) store(row_of(workspace.last_states, text) + first_unit(), pair_of(h[group], which));
    }
  }
}

/// A warp owns a text. Magnitudes order as their bits do, with NaN on top, and a maximum is the same in any
/// order, so the integer atomic repeats.
__global__ void find_largest_gradient(Indices offsets, Input out_gradient, std::uint32_t* largest) {
  if (Text::at(offsets, global_warp()).length == 0) return;
  std::uint32_t bits = 0;
#pragma unroll
  for (int first = 0; first < kDim; first += kWarp) {
    bits = std::max(bits,
                    __float_as_uint(row_of(out_gradient, global_warp())[first + lane_index()]) & 0x7FFFFFFF);
  }
  bits = warp_reduce(bits, [](std::uint32_t a, std::uint32_t b) { return std::max(a, b); });
  if (lane_index() == 0) atomicMax(largest, bits);
}

/// The power of two that brings the largest gradient of a text's vector to between 64 and 128, or NaN if that
/// is not finite. A state's gradient is at most the same unless the recurrence amplifies it, which it may do
/// 500-fold before a half saturates; downwards, full precision reaches to a millionth.
__device__ float gradient_scale(std::uint32_t largest_bits) {
  constexpr int kMantissaBits = 23;
  constexpr int kBias = 127;
  constexpr int kTargetExponent = 6;
  const int exponent = static_cast<int>(largest_bits >> kMantissaBits) - kBias;
  if (exponent > kBias) return NAN;
  return __uint_as_float((std::min(kTargetExponent - exponent, kBias - 1) + kBias) << kMantissaBits);
}

template <int Texts>
__global__ void __launch_bounds__(kThreads, 1)
    // NOLINTNEXTLINE(readability-function-cognitive-complexity): its unrolled loops share its registers
    half_backward(Indices offsets, HalfWorkspace workspace, Input out_gradient) {
  constexpr int kGroups = Texts / kGroup;
  constexpr int kStages = Shared<Texts>::kStages;
  constexpr float kSmallestHalf = 0x1p-24F;
  Shared<Texts>& shared = *shared_memory<Shared<Texts>>();
  const Index first_text = Index{blockIdx.x} * Texts;
  const int steps = Text::at(offsets, first_text).length;

  // Copies a step's u, r and h into its stage, as one group. Their rows are overwritten only in that step.
  const Team<Texts> team(offsets, first_text);
  const auto fetch = [&](int step) {
    if (0 <= step && step < team.text.length) {
      Row* const stage = shared.stages[step % kStages];
      const Half* const token = saved_token(workspace, team.text.first + step);
      team.template fetch<2>(stage, kZ, token);
      team.template fetch<1>(stage, kStagedState, token + kState * kDim);
    }
    commit_copies();
  };
  for (int ahead = 1; ahead < kStages; ++ahead) fetch(steps - ahead);
  const Weights transposed[kGates] = {{workspace.fragments, kGates + kZ},
                                      {workspace.fragments, kGates + kR},
                                      {workspace.fragments, kGates + kN}};
  const float scale = gradient_scale(*workspace.largest_gradient);
  if (global_thread() == 0) *workspace.unscale = 1 / scale;

  TextPair texts[kGroups];
  Cells from_mean[kGroups]{};
  HalfPairs<2> next_states[kGroups]{};  // h', for each of the two texts
  Cells carry[kGroups]{};               // the gradient of h from later steps
#pragma unroll
  for (int group = 0; group < kGroups; ++group) {
    texts[group] = TextPair(offsets, first_text, group);
#pragma unroll
    for (int which = 0; which < 2; ++which) {
      if (!texts[group].is_running(which, 0)) continue;
      const Index text = first_text + text_of(group, which);
      const float share = texts[group].texts[which].share();
      from_mean[group][which] = share * (scale * row_of(out_gradient, text)[first_unit()]);
      from_mean[group][which + 2] = share * (scale * row_of(out_gradient, text)[first_unit() + 1]);
      next_states[group][which] = load<HalfPair>(row_of(workspace.last_states, text) + first_unit());
    }
  }
  wait_for_copies<kStages - 2>();
  __syncthreads();  // the first stage is whole

  for (int step = steps - 1; step >= 0; --step) {
    fetch(step - (kStages - 1));
    Row* const stage = shared.stages[step % kStages];
    const bool saving = step < team.text.length;
    Half* const saved = saved_token(workspace, saving ? team.text.first + step : 0);

#pragma unroll
    for (int group = 0; group < kGroups; ++group) {
      const HalfPairs<2> states = read_pairs(stage, group, kStagedState);
      const Cells u = read_cells(stage, group, kZ);
      const Cells h = cells_of(states);
      const Cells next_h = cells_of(next_states[group]);
      Cells dz;
      Cells dn;
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        // n is not saved, as the state moved by u (n - h). Dividing by u magnifies the rounding of the
        // states, but dn multiplies by u again.
        const float move = next_h[i] - h[i];
        const float n = h[i] + move * fast_reciprocal(fmaxf(u[i], kSmallestHalf));
        const float g = carry[group][i] + from_mean[group][i];
        carry[group][i] = g * (1 - u[i]);
        dz[i] = -carry[group][i] * move;
        dn[i] = g * u[i] * fmaxf(1 - n * n, 0);
      }
#pragma unroll
      for (int which = 0; which < 2; ++which) {
        if (texts[group].is_running(which, step)) next_states[group][which] = states[which];
      }
      write_cells(shared.operands, group, kZ, dz);
      write_cells(shared.operands, group, kN, dn);
    }
    __syncthreads();  // dz and dn are whole, and the last step's dr has been read

    Cells through_reset[kGroups]{};
#pragma unroll
    for (int group = 0; group < kGroups; ++group) {
      add_product(through_reset[group], transposed[kN], Operand(shared.operands, group, kN));
      add_product(carry[group], transposed[kZ], Operand(shared.operands, group, kZ));
    }
    if (saving) {
      team.template save<1>(shared.operands, kZ, saved + kZ * kDim);
      team.template save<1>(shared.operands, kN, saved + kN * kDim);
      team.save_product(stage, kR, kStagedState, saved + kResetState * kDim);
    }
#pragma unroll
    for (int group = 0; group < kGroups; ++group) {
      const Cells r = read_cells(stage, group, kR);
      const Cells h = cells_of(next_states[group]);
      Cells dr;
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const float to_state = through_reset[group][i] * r[i];
        carry[group][i] += to_state;
        dr[i] = to_state * h[i] * (1 - r[i]);
      }
      write_cells(shared.operands, group, kR, dr);
    }
    wait_for_copies<kStages - 2>();
    __syncthreads();  // dr and the next stage are whole; dz, dn and this stage have been read

#pragma unroll
    for (int group = 0; group < kGroups; ++group) {
      add_product(carry[group], transposed[kR], Operand(shared.operands, group, kR));
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        if (!texts[group].is_running(i, step)) carry[group][i] = 0;
      }
    }
    if (saving) team.template save<1>(shared.operands, kR, saved + kR * kDim);
  }
}

/// Calls `body` with the texts of a tile, as a constant, and its grid. The weights fill the registers, so a
/// multiprocessor holds one block: tiles are the smallest that all run at once, or else the largest. A text's
/// result does not depend on the choice.
template <class Body>
void with_tiles(const char* kernel, const Card& card, Index texts, Body body) {
  const auto run = [&](auto size) {
    body(size, Grid{kernel, divide_up(texts, size), kThreads, sizeof(Shared<size>)});
  };
  const auto [medium_from, large_from] = HalfWorkspace::tile_thresholds(card);
  if (texts < medium_from) {
    run(std::integral_constant<int, 8>{});
  } else if (texts < large_from || sizeof(Shared<32>) > card.shared_bytes) {
    run(std::integral_constant<int, 16>{});
  } else {
    run(std::integral_constant<int, 32>{});
  }
}

}  // namespace

HalfWorkspace::HalfWorkspace(Carver& carver, const GruShape& shape, GruMode mode)
    : saved(carver, shape, mode),
      products(carver.take<float>(mode == GruMode::training ? kGates * kDim : 0, 2 * kDim)),
      words(carver.take<Half>(saved.words.rows, shape.word_dim)),
      input(carver.take<Half>(kGates * kDim, shape.word_dim)),
      projected(carver.take<Half>(saved.words.rows, kGates * kDim)),
      fragments(carver.take<HalfPairs<4>>(2 * kGates * kFragments, kThreads)),
      largest_gradient(carver.take<std::uint32_t>(1, 1).data),
      unscale(carver.take<float>(1, 1).data),
      last_states(carver.take<Half>(mode == GruMode::training ? shape.texts : 0, kDim)) {}

void run_forward(Context& context, const GruBatch& batch, const HalfWorkspace& workspace, Output out) {
  const Index values = std::max(workspace.words.size(), workspace.input.size());
  const Index blocks = std::max(divide_up(values, 2 * kThreads), workspace.fragments.rows);
  launch(context.queue, {"round_inputs", blocks, kThreads}, round_inputs, batch, workspace);
  multiply(context, workspace.words, workspace.input, Transpose::right, workspace.projected);
  with_tiles("half_forward", context.queue.card(), out.rows, [&](auto texts, const Grid& grid) {
    launch(context.queue, grid, half_forward<texts>, batch, workspace, out);
  });
}

void run_backward(Context& context, const GruBatch& batch, const HalfWorkspace& workspace,
                  Input out_gradient) {
  launch(context.queue, warp_each("find_largest_gradient", out_gradient.rows), find_largest_gradient,
         batch.offsets, out_gradient, workspace.largest_gradient);
  with_tiles("half_backward", context.queue.card(), out_gradient.rows, [&](auto texts, const Grid& grid) {
    launch(context.queue, grid, half_backward<texts>, batch.offsets, workspace, out_gradient);
  });
}

}  // namespace carl::cuda
