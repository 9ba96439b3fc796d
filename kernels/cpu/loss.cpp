// The negative-sampling loss and the Gaussian regulariser.
#include <algorithm>
#include <array>

#include "kernels/cpu/backend.h"
#include "kernels/cpu/groups.h"

namespace carl::cpu {
namespace {

constexpr Index kTripletsPerPiece = 256;

// A triplet (v, c, n) has two pairs, (v, c) and (v, n). Each pair has a slope, the derivative of the loss by
// its dot product, and adds each of its rows, times that slope, to the other's gradient. So pair p makes the
// entries 2p and 2p + 1, and entry e adds the row ends[e ^ 1] to the gradient of the row ends[e].

void list_ends(Matrix<const std::int32_t> triplets, std::int32_t* ends) {
  for (Index t = 0; t < triplets.rows; ++t) {
    const std::int32_t* const rows = triplets.row(t);
    std::ranges::copy(std::array{rows[0], rows[1], rows[0], rows[2]}, ends + 4 * t);
  }
}

/// Writes the slopes of these triplets' pairs, and returns their loss.
double score_triplets(const TripletLoss& task, Matrix<const std::int32_t> triplets, float* slopes) {
  const Input u = task.vectors;
  // With the sign of a context's score turned, either pair's loss is softplus(x) and its slope sigmoid(x).
  for (Index t = 0; t < triplets.rows; ++t) {
    const std::int32_t* const rows = triplets.row(t);
    slopes[2 * t] = -dot(u.row(rows[0]), u.row(rows[1]), u.cols);
    slopes[2 * t + 1] = dot(u.row(rows[0]), u.row(rows[2]), u.cols);
  }
  Vec factor;
  for (Index lane = 0; lane < kLanes; ++lane) factor[lane] = lane % 2 == 0 ? -task.scale : task.scale;
  double loss = 0;
  for_lanes(2 * triplets.rows, [&](Index p, Index n) {
    const Vec x = load(slopes + p, n, -__builtin_inff());
    loss += sum(softplus(x));
    store(slopes + p, factor * sigmoid(x), n);
  });
  return task.scale * loss;
}

}  // namespace

void CpuBackend::triplet_loss(const TripletLoss& task) {
  Team team = this->team();
  const Index count = task.triplets.rows;
  const Index pieces = divide_up(count, kTripletsPerPiece);
  auto* const slopes = team.scratch.take<float>(2 * count);
  auto* const ends = team.scratch.take<std::int32_t>(4 * count);
  auto* const losses = team.scratch.take<double>(pieces);
  Groups groups(team.scratch, 4 * count, task.vectors.rows);

  const auto sort = [&] {
    list_ends(task.triplets, ends);
    groups.sort(team, ends);
  };
  team.for_each_beside(sort, pieces, [&](Index piece, Scratch) {
    const Index first = piece * kTripletsPerPiece;
    const auto triplets = task.triplets.slice(first, std::min(kTripletsPerPiece, count - first));
    losses[piece] = score_triplets(task, triplets, slopes + 2 * first);
  });
  const auto term = [&](Index e) { return Term{task.vectors.row(ends[e ^ 1]), slopes[e / 2]}; };
  groups.sum(team, term, task.gradient, Write::overwrite);
  add_in_order(losses, pieces, task.loss);
}

void CpuBackend::gaussian_loss(const GaussianLoss& task) {
  Team team = this->team();
  const Index cols = task.encoded.cols;
  auto* const losses = team.scratch.take<double>(task.rows.size);
  team.for_rows(task.rows.size, cols, [&](Index i) {
    const float* const vector = task.vectors.row(task.rows.data[i]);
    float* const gradient = task.vectors_gradient.row(task.rows.data[i]);
    const float weight = task.weights.data[i];
    Vec squares{};
    for_lanes(cols, [&](Index j, Index n) {
      const Vec difference = load(vector + j, n) - load(task.encoded.row(i) + j, n);
      const Vec pull = 2 * weight * difference;
      squares += difference * difference;
      store(gradient + j, load(gradient + j, n) + pull, n);
      store(task.encoded_gradient.row(i) + j, -pull, n);
    });
    losses[i] = double{weight} * sum(squares);
  });
  add_in_order(losses, task.rows.size, task.loss);
}

}  // namespace carl::cpu
