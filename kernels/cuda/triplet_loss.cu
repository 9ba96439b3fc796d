// The negative-sampling loss. With a = -scale sigmoid(-u_c . u_v) and b = scale sigmoid(u_n . u_v), a triplet
// adds a u_c + b u_n to the gradient of v, a u_v to that of c, and b u_v to that of n. Those four terms go
// through a segmented sum, so no triplet's gradient is ever stored.
#include "kernels/cuda/arithmetic.h"
#include "kernels/cuda/backend.h"
#include "kernels/cuda/reduce.h"
#include "kernels/cuda/scratch_sizes.h"
#include "kernels/cuda/segmented_sum.h"

namespace carl::cuda {
namespace {

// Eight lanes read a whole cache line at once, and a warp shares its shuffles and exponentials among four
// triplets.
constexpr int kTeam = 8;
constexpr int kTeams = kBlock / kTeam;

/// A team of lanes owns a triplet, and its first four lanes each list one term.
template <int Width>
__global__ void __launch_bounds__(kBlock) score_triplets(TripletLoss task, TermList list, LossSum loss) {
  const int member = thread_index() % kTeam;
  const Index count = task.triplets.rows;
  // The list's spare places sort after every row.
  for (Index i = kTermsPerTriplet * count + global_thread(); i < list.count; i += Index{gridDim.x} * kBlock) {
    list.keys[i] = static_cast<std::uint32_t>(task.vectors.rows);
    list.terms[i] = {};
  }
  double sum = 0;
  for (Index first = Index{blockIdx.x} * kTeams; first < count; first += Index{gridDim.x} * kTeams) {
    const Index i = first + thread_index() / kTeam;
    // Teams past the end score the last triplet again, because the shuffles need the whole warp.
    const std::int32_t* const triplet = row_of(task.triplets, std::min(i, count - 1));
    const int v = triplet[0];
    const int c = triplet[1];
    const int n = triplet[2];
    float positive = 0;
    float negative = 0;
#pragma unroll 4
    for (Index j = Width * member; j < task.vectors.cols; j += Width * kTeam) {
      const auto centre = load<Floats<Width>>(row_of(task.vectors, v) + j);
      add_dot(positive, centre, load<Floats<Width>>(row_of(task.vectors, c) + j));
      add_dot(negative, centre, load<Floats<Width>>(row_of(task.vectors, n) + j));
    }
    positive = warp_reduce<kTeam>(positive);
    negative = warp_reduce<kTeam>(negative);
    if (i >= count || member >= kTermsPerTriplet) continue;

    const bool is_negative = member % 2 == 1;
    const bool to_centre = member < 2;
    const int other = is_negative ? n : c;
    const float error = is_negative ? negative : -positive;
    const float weight = (is_negative ? task.scale : -task.scale) * sigmoid(error);
    list.keys[kTermsPerTriplet * i + member] = to_centre ? v : other;
    list.terms[kTermsPerTriplet * i + member] = {to_centre ? other : v, weight};
    if (to_centre) sum += softplus(error);
  }
  add_loss(*shared_memory<BlockReduction>(), loss, task.scale * sum);
}

}  // namespace

void CudaBackend::triplet_loss(const TripletLoss& task) {
  const Index terms = kTermsPerTriplet * task.triplets.rows;
  const TermList list = reserve_terms(context_, round_size(terms));
  if (list.count > 0) {
    const Grid grid{"score_triplets", context_.loss_blocks(divide_up(task.triplets.rows, kTeams)), kBlock,
                    sizeof(BlockReduction)};
    const auto run = [&](auto width) {
      launch(context_.queue, grid, score_triplets<width>, task, list, context_.loss_sum(task.loss));
    };
    with_width(run, task.vectors);
  }
  sum_terms(context_, sort_terms(context_, list, task.vectors.rows + 1).slice(0, terms), task.vectors,
            task.gradient, {});
}

}  // namespace carl::cuda
