#include <algorithm>

#include "kernels/cpu/gru.h"
#include "kernels/cpu/operations.h"

namespace carl::cpu {
namespace {

/// Takes one tile through its time steps.
class ForwardTile {
 public:
  ForwardTile(const GruBatch& batch, const GruWorkspace& space, Index number, Scratch scratch)
      : space_(space),
        tile_(batch, number),
        training_(batch.mode == GruMode::training),
        dim_(batch.weights.recurrent.cols),
        width_(space.width),
        weights_(Panels::packed(space.recurrent.data, dim_)),
        state_(zeros(scratch, width_)),
        reset_state_(zeros(scratch, width_)),
        total_(zeros(scratch, width_)),
        gates_(zeros(scratch, 3 * width_)) {}

  void run(Output out) {
    Index slot = tile_.first_slot();
    for (Index step = 0; step < tile_.steps(); ++step) {
      const Index texts = tile_.active(step);
      product(Left::plain(state_), weights_, {texts, dim_, 2 * width_}, gates_, Write::overwrite);
      for (Index text = 0; text < texts; ++text) open_gates(text, projected(text, step));
      product(Left::plain(reset_state_), weights_.from(0, 2 * width_), {texts, dim_, width_},
              gates_.from(0, 2 * width_), Write::overwrite);
      for (Index text = 0; text < texts; ++text, ++slot) {
        if (training_) std::copy_n(state_.row(text), width_, space_.states.row(slot));
        advance(text, projected(text, step));
        if (training_) std::copy_n(gates_.row(text), 3 * width_, space_.gates.row(slot));
        if (training_) space_.words.data[slot] = tile_.word(text, step);
      }
    }
    for (Index text = 0; text < tile_.texts(); ++text) {
      float* const mean = out.row(tile_.first_text() + text);
      for (Index j = 0; j < dim_; ++j) mean[j] = total_.row(text)[j] * tile_.share(text);
    }
  }

 private:
  static Block zeros(Scratch& scratch, Index cols) {
    const Output matrix = scratch.matrix(GruTile::kTexts, skewed(cols));
    std::fill_n(matrix.data, matrix.size(), 0.0F);
    return {matrix.data, matrix.cols};
  }

  [[nodiscard]] const float* projected(Index text, Index step) const {
    return space_.projected.row(tile_.word(text, step));
  }

  /// From Bz h and Br h: z, r and r * h.
  void open_gates(Index text, const float* input) const {
    const Index width = width_;
    const float* const h = state_.row(text);
    float* const gates = gates_.row(text);
    float* const reset_state = reset_state_.row(text);
    for (Index j = 0; j < width; j += kLanes) {
      const Vec z = sigmoid(load(input + j) + load(gates + j));
      const Vec r = sigmoid(load(input + width + j) + load(gates + width + j));
      store(gates + j, z);
      store(gates + width + j, r);
      store(reset_state + j, r * load(h + j));
    }
  }

  /// From Bn (r * h): n and the new state.
  void advance(Index text, const float* input) const {
    const Index width = width_;
    float* const h = state_.row(text);
    float* const gates = gates_.row(text);
    float* const total = total_.row(text);
    for (Index j = 0; j < width; j += kLanes) {
      const Vec n = tanh(load(input + 2 * width + j) + load(gates + 2 * width + j));
      const Vec next = n + load(gates + j) * (load(h + j) - n);
      store(gates + 2 * width + j, n);
      store(h + j, next);
      store(total + j, load(total + j) + next);
    }
  }

  const GruWorkspace& space_;
  GruTile tile_;
  bool training_;
  Index dim_;
  Index width_;
  Panels weights_;  ///< transpose(B)
  Block state_;
  Block reset_state_;
  Block total_;  ///< of the states so far
  Block gates_;
};

void prepare_weights(const Team& team, const GruWeights<const float>& weights, const GruWorkspace& space) {
  const Index dim = weights.recurrent.cols;
  team.for_each(3, [&](Index gate, Scratch) {
    const Input input = weights.input.slice(gate * dim, dim);
    const Output padded = space.input.slice(gate * space.width, space.width);
    std::fill(std::copy_n(input.data, input.size(), padded.data), padded.data + padded.size(), 0.0F);
    pack_transposed(weights.recurrent.slice(gate * dim, dim),
                    Panels::packed(space.recurrent.data, dim).from(0, gate * space.width));
  });
}

void project_words(const Team& team, const GruBatch& batch, const GruWorkspace& space) {
  const Index dim = batch.weights.recurrent.cols;
  team.for_rows(batch.words.rows, 3 * space.width, [&](Index word) {
    for (Index gate = 0; gate < 3; ++gate) {
      pack({batch.weights.bias.data + gate * dim, 1, dim},
           Panels::plain({space.projected.row(word) + gate * space.width, 0}));
    }
  });
  multiply(team, batch.words, space.input, Transpose::right, space.projected, Write::add);
}

}  // namespace

void gru_forward(Team team, const GruBatch& batch, Output out) {
  if (out.empty()) return;
  const GruWorkspace space(batch.shape(), batch.mode, batch.workspace.data);
  prepare_weights(team, batch.weights, space);
  project_words(team, batch, space);
  team.for_each(GruTile::count(out.rows),
                [&](Index tile, Scratch scratch) { ForwardTile(batch, space, tile, scratch).run(out); });
}

}  // namespace carl::cpu
