// The scratch memory that each operation takes, worked out before any of them runs.
#include "kernels/cuda/scratch_sizes.h"

#include "kernels/cuda/gru_recurrence.h"
#include "kernels/cuda/segmented_sum.h"

namespace carl::cuda {

std::vector<std::pair<Scratch Context::*, std::size_t>> Context::sizes_for(const ScratchNeed& need) const {
  const Index scores =
      std::min(need.softmax_queries * need.softmax_keys, std::max(kMaxScores, need.softmax_keys));
  const Index floats =
      std::max({scores, round_up(need.updated_rows * need.dim, 4), need.skip_gram_rows * need.dim,
                need.transformer_tokens * floats_per_token(need.transformer)});
  const Index sorted =
      std::max({need.spread_entries, round_size(kTermsPerTriplet * need.triplets), need.skip_gram_rows});
  const std::size_t sort_bytes =
      sorted > 0 ? queue.sort_storage_bytes({.count = narrow(sorted), .bits = 32}) : 0;
  // The GRU's backward pass sums all three gates of its tokens at once.
  const Index runs = std::max(divide_up(std::max(sorted, need.summed_entries), kRun),
                              kGates * divide_up(need.gru_tokens, kRun));
  return {{&Context::matrix, floats * sizeof(float)},
          {&Context::keys, sorted * sizeof(std::uint32_t)},
          {&Context::terms, sorted * sizeof(Term)},
          {&Context::sorted_keys, sorted * sizeof(std::uint32_t)},
          {&Context::sorted_terms, sorted * sizeof(Term)},
          {&Context::sort_storage, sort_bytes},
          {&Context::run_sums, 2 * runs * need.dim * sizeof(float)},
          {&Context::finished_runs, runs * divide_up(need.dim, kWarp) * sizeof(unsigned)}};
}

std::size_t Context::scratch_bytes(const ScratchNeed& need) const {
  std::size_t sum = loss_memory_.bytes();
  for (const auto& [block, bytes] : sizes_for(need)) sum += bytes;
  return sum;
}

void Context::size_scratch(const ScratchNeed& need) {
  for (const auto& [block, bytes] : sizes_for(need)) (this->*block).resize(bytes);
}

}  // namespace carl::cuda
