// The softmax loss in three stages over one matrix of queries x keys: the dot products, then in their place
// the slopes G (the loss's derivatives by them), then the gradients G keys and transpose(G) queries.
//
// When the queries are their own keys, the dot products are symmetric, so only half are computed, and the two
// gradients are one product with G + transpose(G). That halves the arithmetic.
#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/cpu/backend.h"

namespace carl::cpu {
namespace {

constexpr float kMinusInfinity = -std::numeric_limits<float>::infinity();
constexpr Index kSquare = 96;        // a block of dot products: whole register tiles both ways
constexpr Index kStrip = 48;         // rows of a gradient in one piece
constexpr Index kDepth = 192;        // slopes of a row multiplied at a time, so that a panel stays in cache
constexpr Index kLinesPerTile = 18;  // fetches the next blocks of G within one product, at 128 columns
static_assert(kSquare % kPanel == 0 && kSquare % kTileRows == 0 && kStrip % kTileRows == 0);

/// Turns one group's dot products into logits, and returns the largest. `own` is left out, if in the group.
float make_logits(Span<float> group, const float* bias, float scale, Index own) {
  if (own >= 0 && own < group.size) group.data[own] = kMinusInfinity;
  Vec largest = broadcast(kMinusInfinity);
  for_lanes(group.size, [&](Index j, Index n) {
    const Vec logit = load(group.data + j, n, kMinusInfinity) * scale + load(bias + j, n);
    store(group.data + j, logit, n);
    largest = at_least(largest, logit);
  });
  float result = kMinusInfinity;
  for (Index lane = 0; lane < kLanes; ++lane) result = std::max(result, float{largest[lane]});
  return result;
}

/// Replaces each logit x by exp(x - largest), and returns their sum.
float exponentiate(Span<float> group, float largest) {
  Vec total{};
  for_lanes(group.size, [&](Index j, Index n) {
    const Vec power = exp(load(group.data + j, n, kMinusInfinity) - largest);
    store(group.data + j, power, n);
    total += power;
  });
  return sum(total);
}

class Softmax {
 public:
  Softmax(Scratch& scratch, const SoftmaxLoss& task)
      : task_(task), symmetric_(task.keys.rows == 0), keys_(symmetric_ ? task.queries : task.keys) {
    const Index stride = skewed(round_up(keys_.rows, kPanel));
    slopes_ = {scratch.take<float>(task.queries.rows * stride), stride};
  }

  void find_dot_products(Team team) const {
    const Input queries = task_.queries;
    const Index across = divide_up(keys_.rows, kSquare);
    const auto panels =
        Panels::packed(team.scratch.take<float>(round_up(keys_.rows, kPanel) * keys_.cols), keys_.cols);
    team.for_ranges(keys_.rows, kSquare, [&](Index first, Index last) {
      pack_transposed(keys_.slice(first, last - first), panels.from(0, first));
      narrow(panels.from(0, first), keys_.cols, last - first);
    });
    team.for_each(divide_up(queries.rows, kSquare) * across, [&](Index piece, Scratch scratch) {
      const Index i = piece / across * kSquare;
      const Index j = piece % across * kSquare;
      if (symmetric_ && j > i) return;
      const Index rows = std::min(kSquare, queries.rows - i);
      const Index cols = round_up(std::min(kSquare, keys_.rows - j), kPanel);
      const bool mirrored = symmetric_ && j < i;
      Lookahead lookahead(kLinesPerTile);
      if (mirrored) look_ahead(lookahead, j, i, cols, rows);
      narrow_product(Left::plain({queries.row(i), queries.cols}), scratch, panels.from(0, j),
                     {rows, queries.cols, cols}, slopes_.from(i, j), Write::overwrite, &lookahead);
      if (mirrored) transpose(slopes_.from(i, j), rows, cols, slopes_.from(j, i));
    });
  }

  void find_slopes(Team team) const {
    const Index rows = task_.queries.rows;
    auto* const losses = team.scratch.take<double>(rows);
    team.for_rows(rows, keys_.rows, [&](Index i) { losses[i] = find_row_slopes(i); });
    add_in_order(losses, rows, task_.loss);
  }

  void find_gradients(Team team) const {
    if (symmetric_) return apply_slopes(team, Side::both, keys_, task_.queries_gradient);
    apply_slopes(team, Side::plain, keys_, task_.queries_gradient);
    apply_slopes(team, Side::transposed, task_.queries, task_.keys_gradient);
  }

 private:
  /// G, transpose(G), or their sum.
  enum class Side { plain, transposed, both };

  /// Returns the query's loss. A group without targets has no slope, and costs no exponentials.
  [[nodiscard]] double find_row_slopes(Index query) const {
    const std::int32_t* const columns = task_.targets.columns.data;
    const Index last_target = task_.targets.offsets.data[query + 1];
    float* const row = slopes_.row(query);
    double loss = 0;
    Index done = 0;  // columns that hold slopes
    for (Index group = 0, target = task_.targets.offsets.data[query]; target < last_target; ++group) {
      const Index first = task_.groups.data[group];
      const Index last = task_.groups.data[group + 1];
      const Index first_target = target;
      while (target < last_target && columns[target] < last) ++target;
      if (target == first_target) continue;
      std::fill(row + done, row + first, 0.0F);
      loss += find_group_slopes(query, {row + first, last - first}, first_target, target);
      done = last;
    }
    std::fill(row + done, row + keys_.rows, 0.0F);
    return loss;
  }

  /// slope(j) = (softmax(j) * the targets' total weight - j's own weight) / temperature
  [[nodiscard]] double find_group_slopes(Index query, Span<float> group, Index first_target,
                                         Index last_target) const {
    const std::int32_t* const columns = task_.targets.columns.data;
    const float* const weights = task_.targets.values.data;
    float* const row = slopes_.row(query);
    const Index first = group.data - row;
    const float scale = 1 / task_.temperature;
    const float largest = make_logits(group, task_.bias.data + first, scale, symmetric_ ? query - first : -1);
    double weight = 0;
    double loss = 0;
    for (Index t = first_target; t < last_target; ++t) {
      weight += weights[t];
      loss += double{weights[t]} * (largest - row[columns[t]]);
    }
    const float total = exponentiate(group, largest);
    const auto factor = static_cast<float>(weight * scale / total);
    for (Index j = 0; j < group.size; ++j) group.data[j] *= factor;
    for (Index t = first_target; t < last_target; ++t) row[columns[t]] -= weights[t] * scale;
    return loss + weight * std::log(total);
  }

  /// out = side(G) * vectors
  void apply_slopes(Team team, Side side, Input vectors, Output out) const {
    if (out.empty()) return;
    const Index width = round_up(out.cols, kPanel);
    const auto panels = Panels::packed(team.scratch.take<float>(vectors.rows * width), vectors.rows);
    team.for_ranges(vectors.rows, kDepth, [&](Index first, Index last) {
      pack(vectors.slice(first, last - first), panels.from(first, 0));
      narrow(panels.from(first, 0), last - first, width);
    });
    team.for_each(divide_up(out.rows, kStrip), [&](Index piece, Scratch scratch) {
      const Index first = piece * kStrip;
      const Index rows = std::min(kStrip, out.rows - first);
      const Block spare{scratch.take<float>(kStrip * skewed(kDepth)), skewed(kDepth)};
      const Block sums{scratch.take<float>(kStrip * width), width};
      std::fill_n(sums.data, rows * width, 0.0F);
      for (Index k = 0; k < vectors.rows; k += kDepth) {
        const ProductShape shape{rows, std::min(kDepth, vectors.rows - k), width};
        const Index next = k + shape.depth;
        const Index next_depth = std::min(kDepth, vectors.rows - next);
        Lookahead lookahead(kLinesPerTile);
        if (side != Side::transposed) look_ahead(lookahead, first, next, rows, next_depth);
        if (side != Side::plain) look_ahead(lookahead, next, first, next_depth, rows);
        narrow_product(slopes_block(side, first, k, shape, spare), scratch, panels.from(k, 0), shape, sums,
                       Write::add, &lookahead);
      }
      for (Index i = 0; i < rows; ++i) std::copy_n(sums.row(i), out.cols, out.row(first + i));
    });
  }

  /// Queues the rows x cols block of G that starts at (row, col).
  void look_ahead(Lookahead& lookahead, Index row, Index col, Index rows, Index cols) const {
    for (Index i = 0; i < rows; ++i) lookahead.add(slopes_.row(row + i) + col, cols);
  }

  /// The block of side(G) that starts at (row, col).
  [[nodiscard]] Left slopes_block(Side side, Index row, Index col, const ProductShape& shape,
                                  Block spare) const {
    if (side == Side::plain) return Left::plain(slopes_.from(row, col));
    if (side == Side::transposed) return Left::transposed(slopes_.from(col, row));
    transpose(slopes_.from(col, row), shape.depth, shape.rows, spare);
    for (Index i = 0; i < shape.rows; ++i) {
      const float* const plain = slopes_.row(row + i) + col;
      for (Index j = 0; j < shape.depth; ++j) spare.row(i)[j] += plain[j];
    }
    return Left::plain(spare);
  }

  const SoftmaxLoss& task_;
  bool symmetric_;
  Input keys_;
  Block slopes_;
};

}  // namespace

void CpuBackend::softmax_loss(const SoftmaxLoss& task) {
  Team team = this->team();
  const Softmax softmax(team.scratch, task);
  softmax.find_dot_products(team);
  softmax.find_slopes(team);
  softmax.find_gradients(team);
}

}  // namespace carl::cpu
