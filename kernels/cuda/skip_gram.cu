// Skip-gram. A block owns a sequence. Its targets are the sequence's own ids, as contexts, followed by its
// negatives. With C and T the rows of the centres and of the targets, the block computes
//
//   scores = C T^T      slopes = d loss / d scores      dC = slopes T      dT = slopes^T C
//
// from shared memory, a slab of columns at a time. It writes dC and dT to scratch memory and leaves the
// tables alone; two segmented sums then move the rows. The scratch rows, and their terms, are those of all
// centres, then of all contexts, then of all negatives.
#include <algorithm>
#include <cstdlib>

#include "kernels/cuda/arithmetic.h"
#include "kernels/cuda/backend.h"
#include "kernels/cuda/reduce.h"
#include "kernels/cuda/segmented_sum.h"

namespace carl::cuda {
namespace {

constexpr int kCentres = SkipGramBatch::kMaxLength;
constexpr int kTargets = kCentres + SkipGramBatch::kMaxNegatives;
constexpr int kWarps = kBlock / kWarp;
constexpr int kCentresPerWarp = kCentres / kWarps;
constexpr int kTargetsPerWarp = kTargets / kWarps;
constexpr int kSlab = 2 * kWarp;
// The padding spreads the 16-byte reads of eight lanes, each in its own row, over all banks.
constexpr int kSlabStride = kSlab + 4;
static_assert(kCentres == kWarp && kCentresPerWarp == 4);

/// Rows and columns past the ends hold zeros.
struct alignas(16) Shared {
  float centres[kCentres][kSlabStride];
  float targets[kTargets][kSlabStride];
  float slopes[kTargets][kCentres];
  std::int32_t ids[kTargets];
  BlockReduction reduction;
};

struct Sequence {
  int length;
  int targets;
  Index first_centre;  ///< the scratch rows of its three parts
  Index first_context;
  Index first_negative;

  __device__ Sequence(const SkipGramBatch& batch, Index number)
      : length(batch.offsets.data[number + 1] - batch.offsets.data[number]),
        targets(length + static_cast<int>(batch.negatives.cols)),
        first_centre(batch.offsets.data[number]),
        first_context(batch.ids.size + first_centre),
        first_negative(2 * batch.ids.size + number * batch.negatives.cols) {}

  [[nodiscard]] __device__ Index target_row(int j) const {
    return j < length ? first_context + j : first_negative + j - length;
  }
};

/// Thread j reads the id of target j and lists its terms. The contexts' keys follow the centres'.
__device__ void list_terms(Shared& shared, const SkipGramBatch& batch, Index number, const Sequence& sequence,
                           const TermList& list) {
  const int j = thread_index();
  if (j >= sequence.targets) return;
  const auto add_term = [&](Index row, Index key) {
    list.keys[row] = static_cast<std::uint32_t>(key);
    list.terms[row] = {static_cast<std::int32_t>(row), -batch.rate};
  };
  const std::int32_t id = j < sequence.length ? batch.ids.data[sequence.first_centre + j]
                                              : row_of(batch.negatives, number)[j - sequence.length];
  shared.ids[j] = id;
  if (j < sequence.length) add_term(sequence.first_centre + j, id);
  add_term(sequence.target_row(j), batch.centres.rows + id);
}

template <int Rows>
__device__ void copy_rows(float (&slab)[Rows][kSlabStride], Output table, const std::int32_t* ids, int count,
                          Index first_column) {
  constexpr int kRowsAtOnce = kBlock / kSlab;
  const int column = thread_index() % kSlab;
  const bool has_column = first_column + column < table.cols;
  float values[Rows / kRowsAtOnce];  // all loads start before the first store waits for one
#pragma unroll
  for (int i = 0; i < Rows / kRowsAtOnce; ++i) {
    const int row = i * kRowsAtOnce + thread_index() / kSlab;
    values[i] = has_column && row < count ? row_of(table, ids[row])[first_column + column] : 0;
  }
#pragma unroll
  for (int i = 0; i < Rows / kRowsAtOnce; ++i)
    slab[i * kRowsAtOnce + thread_index() / kSlab][column] = values[i];
}

__device__ void load_slab(Shared& shared, const SkipGramBatch& batch, const Sequence& sequence,
                          Index first_column) {
  __syncthreads();  // the ids are there, and the previous slab is no longer needed
  copy_rows(shared.centres, batch.centres, shared.ids, sequence.length, first_column);
  copy_rows(shared.targets, batch.contexts, shared.ids, sequence.targets, first_column);
  __syncthreads();
}

/// The target that a warp takes as its `slot`th. Interleaving shares a short sequence among all warps.
__device__ int target_of(int slot) {
  return slot * kWarps + warp_index();
}

/// A lane owns a centre, and scores it against its warp's targets.
__device__ void add_scores(const Shared& shared, const Sequence& sequence, float (&scores)[kTargetsPerWarp]) {
#pragma unroll 2
  for (int column = 0; column < kSlab; column += 4) {
    const auto centre = load<Floats<4>>(&shared.centres[lane_index()][column]);
#pragma unroll
    for (int slot = 0; slot < kTargetsPerWarp; ++slot) {
      if (target_of(slot) >= sequence.targets) break;
      add_dot(scores[slot], centre, load<Floats<4>>(&shared.targets[target_of(slot)][column]));
    }
  }
}

/// Fills shared.slopes, and returns this thread's share of the loss.
__device__ float differentiate_scores(Shared& shared, const SkipGramBatch& batch, const Sequence& sequence,
                                      const float (&scores)[kTargetsPerWarp]) {
  const int i = lane_index();
  const auto pairs_with = [&](int j) {
    return i < sequence.length && j < sequence.targets && shared.ids[i] != shared.ids[j];
  };
  const float per_step = 1 / static_cast<float>(batch.window);
  const auto nearness = [&](int j) { return std::max(batch.window - (abs(i - j) - 1), 0) * per_step; };
  float context_weight = 0;
  for (int j = 0; j < sequence.length; ++j) context_weight += pairs_with(j) ? nearness(j) : 0;

  float loss = 0;
#pragma unroll
  for (int slot = 0; slot < kTargetsPerWarp; ++slot) {
    const int j = target_of(slot);
    float slope = 0;
    if (pairs_with(j)) {
      const bool is_negative = j >= sequence.length;
      const float weight = is_negative ? batch.negative_weight * context_weight : nearness(j);
      const float error = is_negative ? scores[slot] : -scores[slot];
      slope = (is_negative ? weight : -weight) * sigmoid(error);
      if (batch.loss != nullptr) loss += weight * softplus(error);
    }
    shared.slopes[j][i] = slope;
  }
  return loss;
}

/// In both gradients, a lane owns two neighbouring columns of the slab.
__device__ void store_columns(Output gradients, Index row, Index first_column, const Floats<2>& values) {
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    const Index column = first_column + 2 * lane_index() + i;
    if (column < gradients.cols) row_of(gradients, row)[column] = values[i];
  }
}

__device__ void write_centre_gradients(const Shared& shared, const Sequence& sequence, Output gradients,
                                       Index first_column) {
  const int first = kCentresPerWarp * warp_index();
  if (first >= sequence.length) return;
  Floats<2> sums[kCentresPerWarp]{};
  for (int j = 0; j < sequence.targets; ++j) {
    const auto target = load<Floats<2>>(&shared.targets[j][2 * lane_index()]);
    const auto slopes = load<Floats<4>>(&shared.slopes[j][first]);
#pragma unroll
    for (int i = 0; i < kCentresPerWarp; ++i) add_scaled(sums[i], slopes[i], target);
  }
#pragma unroll
  for (int i = 0; i < kCentresPerWarp; ++i) {
    if (first + i >= sequence.length) break;
    store_columns(gradients, sequence.first_centre + first + i, first_column, sums[i]);
  }
}

__device__ void write_target_gradients(const Shared& shared, const Sequence& sequence, Output gradients,
                                       Index first_column) {
  Floats<2> sums[kTargetsPerWarp]{};
  for (int first = 0; first < sequence.length; first += 4) {
    Floats<2> centres[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) centres[i] = load<Floats<2>>(&shared.centres[first + i][2 * lane_index()]);
#pragma unroll
    for (int slot = 0; slot < kTargetsPerWarp; ++slot) {
      if (target_of(slot) >= sequence.targets) break;
      const auto slopes = load<Floats<4>>(&shared.slopes[target_of(slot)][first]);
#pragma unroll
      for (int i = 0; i < 4; ++i) add_scaled(sums[slot], slopes[i], centres[i]);
    }
  }
#pragma unroll
  for (int slot = 0; slot < kTargetsPerWarp; ++slot) {
    if (target_of(slot) >= sequence.targets) break;
    store_columns(gradients, sequence.target_row(target_of(slot)), first_column, sums[slot]);
  }
}

/// The bound keeps three blocks on a multiprocessor, so that one computes while the others load.
__global__ void __launch_bounds__(kBlock, 3)
    differentiate_sequences(SkipGramBatch batch, Output gradients, TermList list, LossSum loss) {
  Shared& shared = *shared_memory<Shared>();
  const Index last_slab = (gradients.cols - 1) / kSlab * kSlab;
  double sum = 0;
  for (Index number = blockIdx.x; number < batch.offsets.size - 1; number += gridDim.x) {
    const Sequence sequence(batch, number);
    list_terms(shared, batch, number, sequence, list);
    float scores[kTargetsPerWarp]{};
    for (Index column = 0; column <= last_slab; column += kSlab) {
      load_slab(shared, batch, sequence, column);
      add_scores(shared, sequence, scores);
    }
    sum += differentiate_scores(shared, batch, sequence, scores);
    __syncthreads();  // the slopes are there
    // Backwards, because the last slab is still loaded. Every read of the ids is followed by a barrier, so
    // the next sequence may overwrite them while slower warps finish here.
    for (Index column = last_slab; column >= 0; column -= kSlab) {
      if (column != last_slab) load_slab(shared, batch, sequence, column);
      write_centre_gradients(shared, sequence, gradients, column);
      write_target_gradients(shared, sequence, gradients, column);
    }
  }
  add_loss(shared.reduction, loss, sum);
}

}  // namespace

void CudaBackend::skip_gram(const SkipGramBatch& batch) {
  if (batch.ids.empty() || batch.centres.empty()) return;
  const Index sequences = batch.offsets.size - 1;
  const Index centres = batch.ids.size;
  const Index targets = centres + sequences * batch.negatives.cols;
  const TermList list = reserve_terms(context_, centres + targets);
  const Index dim = batch.centres.cols;
  const Output gradients{context_.matrix.reserve<float>(list.count * dim), list.count, dim};
  launch(context_.queue, {"differentiate_sequences", context_.loss_blocks(sequences), kBlock, sizeof(Shared)},
         differentiate_sequences, batch, gradients, list, context_.loss_sum(batch.loss));

  // One sort serves both tables. The sums stay apart, as the tables may be the same.
  const TermList sorted = sort_terms(context_, list, batch.centres.rows + batch.contexts.rows);
  sum_terms(context_, sorted.slice(0, centres), gradients, batch.centres,
            {.write = Write::add, .max_terms = batch.max_uses});
  sum_terms(context_, sorted.slice(centres, targets), gradients, batch.contexts,
            {.write = Write::add, .first_key = batch.centres.rows, .max_terms = batch.max_uses});
}

}  // namespace carl::cuda
