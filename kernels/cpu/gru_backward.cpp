// Back-propagation through time. With g the gradient of a step's new state, and dz, dr and dn those of the
// gates' arguments:
//
//   dz = g (h - n) z (1 - z)
//   dn = g (1 - z) (1 - n^2)
//   s  = transpose(Bn) dn                  the gradient of r * h
//   dr = s h r (1 - r)
//   g before = g z + s r + transpose(Bz) dz + transpose(Br) dr + the text's gradient / its length
//
// Each tile sums its own share of the gradients of B and b, and the shares are added in order. The gates'
// gradients are summed by word, so that A's gradient is a product over words and not over tokens.
#include <algorithm>

#include "kernels/cpu/backend.h"
#include "kernels/cpu/groups.h"
#include "kernels/cpu/gru.h"

namespace carl::cpu {
namespace {

/// Takes one tile back through its time steps.
class BackwardTile {
 public:
  BackwardTile(const GruBatch& batch, const GruWorkspace& space, Index number, Scratch scratch)
      : space_(space),
        tile_(batch, number),
        dim_(batch.weights.recurrent.cols),
        width_(space.width),
        weights_(Panels::packed(space.recurrent.data, 3 * dim_)),
        sums_{space.tile_gradients.row(number), width_},
        pooled_(zeros(scratch)),
        state_(zeros(scratch)),
        reset_state_(zeros(scratch)),
        gates_{scratch.take<float>(kPending * skewed(3 * width_)), skewed(3 * width_)},
        states_(Panels::packed(scratch.take<float>(kPending * width_), kPending)),
        reset_states_(Panels::packed(scratch.take<float>(kPending * width_), kPending)),
        scratch_(scratch) {}

  void run(Input out_gradient) {
    std::fill_n(sums_.data, space_.tile_gradients.cols, 0.0F);
    for (Index text = 0; text < tile_.texts(); ++text) {
      const float* const gradient = out_gradient.row(tile_.first_text() + text);
      for (Index j = 0; j < dim_; ++j) pooled_.row(text)[j] = gradient[j] * tile_.share(text);
    }
    Index slot = tile_.end_slot();
    for (Index step = tile_.steps() - 1; step >= 0; --step) {
      const Index texts = tile_.active(step);
      slot -= texts;
      if (pending_ + texts > kPending) add_pending();
      if (step > 0) look_ahead(slot, tile_.active(step - 1));
      for (Index text = 0; text < texts; ++text) undo_update(text, slot + text);
      multiply_gate(2, texts, reset_state_, Write::overwrite);
      for (Index text = 0; text < texts; ++text) undo_reset(text, slot + text);
      multiply_gate(0, texts, state_, Write::add);
      multiply_gate(1, texts, state_, Write::add);
      pending_ += texts;
    }
    add_pending();
  }

 private:
  /// Tokens kept until they are enough for an efficient product into the gradient of B.
  static constexpr Index kPending = 8 * GruTile::kTexts;

  Block zeros(Scratch& scratch) const {
    const Output matrix = scratch.matrix(GruTile::kTexts, skewed(width_));
    std::fill_n(matrix.data, matrix.size(), 0.0F);
    return {matrix.data, matrix.cols};
  }

  /// Queues the slots before this one, to be fetched during this step.
  void look_ahead(Index slot, Index texts) {
    lookahead_.clear();
    lookahead_.add(space_.gates.row(slot - texts), texts * 3 * width_);
    lookahead_.add(space_.states.row(slot - texts), texts * width_);
  }

  /// out = this step's gradients of one gate * that gate's recurrent weights
  void multiply_gate(Index gate, Index texts, Block out, Write write) {
    narrow_product(Left::plain(gates_.from(pending_, gate * width_)), scratch_, weights_.from(gate * dim_, 0),
                   {texts, dim_, width_}, out, write, &lookahead_);
  }

  /// dz, dn, and the term g z.
  void undo_update(Index text, Index slot) const {
    const Index width = width_;
    const float* const h = space_.states.row(slot);
    const float* const pooled = pooled_.row(text);
    float* const saved = space_.gates.row(slot);
    float* const state = state_.row(text);
    float* const gates = gates_.row(pending_ + text);
    float* const bias = sums_.row(3 * dim_);
    for (Index j = 0; j < width; j += kLanes) {
      const Vec g = load(state + j) + load(pooled + j);
      const Vec z = load(saved + j);
      const Vec n = load(saved + 2 * width + j);
      const Vec through_n = g * (1.0F - z);
      const auto keep = [&](Index column, Vec gradient) {
        store(gates + column, gradient);
        store(saved + column, gradient);
        store(bias + column, load(bias + column) + gradient);
      };
      keep(j, through_n * (load(h + j) - n) * z);
      keep(2 * width + j, through_n * (1.0F - n * n));
      store(state + j, g * z);
    }
  }

  /// dr, the term s r, and the two right operands of B's gradient.
  void undo_reset(Index text, Index slot) const {
    const Index width = width_;
    const Index row = pending_ + text;
    const float* const previous = space_.states.row(slot);
    const float* const reset_state = reset_state_.row(text);
    float* const saved = space_.gates.row(slot) + width;
    float* const state = state_.row(text);
    float* const gates = gates_.row(row) + width;
    float* const bias = sums_.row(3 * dim_) + width;
    for (Index j = 0; j < width; j += kLanes) {
      const Vec h = load(previous + j);
      const Vec r = load(saved + j);
      const Vec through_h = load(reset_state + j) * r;
      const Vec gradient = through_h * h * (1.0F - r);
      store(gates + j, gradient);
      store(saved + j, gradient);
      store(bias + j, load(bias + j) + gradient);
      store(state + j, load(state + j) + through_h);
      store(states_.at(row, j), h);
      store(reset_states_.at(row, j), r * h);
    }
  }

  void add_pending() {
    for (const Panels& panels : {states_, reset_states_}) narrow(panels, pending_, width_);
    for (Index gate = 0; gate < 3; ++gate) {
      narrow_product(Left::transposed(gates_.from(0, gate * width_)), scratch_,
                     gate == 2 ? reset_states_ : states_, {dim_, pending_, width_},
                     sums_.from(gate * dim_, 0), Write::add);
    }
    pending_ = 0;
  }

  const GruWorkspace& space_;
  GruTile tile_;
  Index dim_;
  Index width_;
  Panels weights_;  ///< B
  Block sums_;      ///< 3 dim rows for B, then one for each gate's bias

  // One row a text
  Block pooled_;       ///< what the mean hands to each step
  Block state_;        ///< g, without that
  Block reset_state_;  ///< s

  // One row a pending token
  Block gates_;          ///< dz, dr, dn
  Panels states_;        ///< h
  Panels reset_states_;  ///< r * h
  Index pending_ = 0;

  Scratch scratch_;  ///< what the blocks leave

  Lookahead lookahead_{GruTile::lines_per_tile(4)};  // 3 gates and the state
};

void add_tile_gradients(const Team& team, const GruWorkspace& space, const GruWeights<float>& gradients) {
  const Index dim = gradients.recurrent.cols;
  const Output tiles = space.tile_gradients;
  team.for_rows(3 * dim + 3, tiles.rows * dim, [&](Index row) {
    float* const out =
        row < 3 * dim ? gradients.recurrent.row(row) : gradients.bias.data + (row - 3 * dim) * dim;
    const auto term = [&](Index tile) { return Term{tiles.row(tile) + row * space.width, 1}; };
    sum_terms(0, tiles.rows, term, {out, dim}, Write::overwrite);
  });
}

/// From the gradient of each word's projection.
void find_input_gradients(Team team, const GruBatch& batch, const GruWorkspace& space,
                          const GruGradients& gradients) {
  const Index dim = batch.weights.recurrent.cols;
  const Output padded = team.scratch.matrix(3 * space.width, batch.words.cols);
  narrow_multiply(team, space.projected, space.vectors, Transpose::left, padded, Write::overwrite);
  for (Index gate = 0; gate < 3; ++gate) {
    std::copy_n(padded.row(gate * space.width), dim * padded.cols, gradients.weights.input.row(gate * dim));
  }
  narrow_multiply(team, space.projected, space.input, Transpose::none, gradients.words, Write::overwrite);
}

}  // namespace

void CpuBackend::gru_backward(const GruBatch& batch, Input out_gradient, const GruGradients& gradients) {
  Team team = this->team();
  if (batch.tokens.empty()) {
    const GruWeights<float>& weights = gradients.weights;
    for (const Span<float> out :
         {weights.input.flat(), weights.recurrent.flat(), weights.bias, gradients.words.flat()}) {
      std::fill_n(out.data, out.size, 0.0F);
    }
    return;
  }
  const GruWorkspace space(batch.shape(), batch.mode, batch.workspace.data);
  const Input recurrent = batch.weights.recurrent;
  const auto panels = Panels::packed(space.recurrent.data, recurrent.rows);
  pack(recurrent, panels);
  for (Index gate = 0; gate < 3; ++gate)
    narrow(panels.from(gate * recurrent.cols, 0), recurrent.cols, space.width);

  Groups words(team.scratch, batch.tokens.size, batch.word_rows.size);
  team.for_each_beside(
      [&] { words.sort(team, space.words.data); }, space.tile_gradients.rows,
      [&](Index tile, Scratch scratch) { BackwardTile(batch, space, tile, scratch).run(out_gradient); });
  add_tile_gradients(team, space, gradients.weights);
  const auto term = [&](Index slot) { return Term{space.gates.row(slot), 1}; };
  words.sum(team, term, space.projected, Write::overwrite);
  find_input_gradients(team, batch, space, gradients);
}

}  // namespace carl::cpu
