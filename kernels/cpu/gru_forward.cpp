#include <algorithm>

#include "kernels/cpu/backend.h"
#include "kernels/cpu/gru.h"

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
        gates_(zeros(scratch, 3 * width_)),
        scratch_(scratch) {}

  void run(Output out) {
    Index slot = tile_.first_slot();
    for (Index step = 0; step < tile_.steps(); ++step) {
      const Index texts = tile_.active(step);
      look_ahead(step, texts, slot);
      narrow_product(Left::plain(state_), scratch_, weights_, {texts, dim_, 2 * width_}, gates_,
                     Write::overwrite, &lookahead_);
      for (Index text = 0; text < texts; ++text) open_gates(text, projected(text, step), saved(text, slot));
      narrow_product(Left::plain(reset_state_), scratch_, weights_.from(0, 2 * width_), {texts, dim_, width_},
                     gates_.from(0, 2 * width_), Write::overwrite, &lookahead_);
      for (Index text = 0; text < texts; ++text) advance(text, projected(text, step), saved(text, slot));
      if (training_) {
        for (Index text = 0; text < texts; ++text) space_.words.data[slot + text] = tile_.word(text, step);
      }
      slot += texts;
    }
    for (Index text = 0; text < tile_.texts(); ++text) {
      float* const mean = out.row(tile_.first_text() + text);
      for (Index j = 0; j < dim_; ++j) mean[j] = total_.row(text)[j] * tile_.share(text);
    }
  }

 private:
  /// Where a step leaves its gates, and the state that it started from.
  struct Saved {
    float* gates;
    float* state;
  };

  static Block zeros(Scratch& scratch, Index cols) {
    const Output matrix = scratch.matrix(GruTile::kTexts, skewed(cols));
    std::fill_n(matrix.data, matrix.size(), 0.0F);
    return {matrix.data, matrix.cols};
  }

  [[nodiscard]] const float* projected(Index text, Index step) const {
    return space_.projected.row(tile_.word(text, step));
  }

  /// In inference the values stay where they are.
  [[nodiscard]] Saved saved(Index text, Index first_slot) const {
    if (!training_) return {gates_.row(text), state_.row(text)};
    return {space_.gates.row(first_slot + text), space_.states.row(first_slot + text)};
  }

  /// Queues the memory of the next step, to be fetched during this one.
  void look_ahead(Index step, Index texts, Index slot) {
    const Index next_texts = tile_.active(step + 1);
    lookahead_.clear();
    for (Index text = 0; text < next_texts; ++text) lookahead_.add(projected(text, step + 1), 3 * width_);
    if (!training_) return;
    lookahead_.add(space_.gates.row(slot + texts), next_texts * 3 * width_);
    lookahead_.add(space_.states.row(slot + texts), next_texts * width_);
  }

  /// From Bz h and Br h: z, r and r * h.
  void open_gates(Index text, const float* input, Saved saved) const {
    const Index width = width_;
    const float* const h = state_.row(text);
    const float* const gates = gates_.row(text);
    float* const reset_state = reset_state_.row(text);
    for (Index j = 0; j < width; j += kLanes) {
      const Vec z = sigmoid(load(input + j) + load(gates + j));
      const Vec r = sigmoid(load(input + width + j) + load(gates + width + j));
      store(saved.gates + j, z);
      store(saved.gates + width + j, r);
      store(reset_state + j, r * load(h + j));
    }
  }

  /// From Bn (r * h): n and the new state.
  void advance(Index text, const float* input, Saved saved) const {
    const Index width = width_;
    const float* const gates = gates_.row(text);
    float* const state = state_.row(text);
    float* const total = total_.row(text);
    for (Index j = 0; j < width; j += kLanes) {
      const Vec h = load(state + j);
      const Vec n = tanh(load(input + 2 * width + j) + load(gates + 2 * width + j));
      const Vec next = n + load(saved.gates + j) * (h - n);
      store(saved.gates + 2 * width + j, n);
      store(saved.state + j, h);
      store(state + j, next);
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
  Scratch scratch_;                                  ///< what the blocks leave
  Lookahead lookahead_{GruTile::lines_per_tile(7)};  // 3 gates in; 3 gates and the state out
};

void prepare_weights(const Team& team, const GruWeights<const float>& weights, const GruWorkspace& space) {
  const Index dim = weights.recurrent.cols;
  team.for_each(3, [&](Index gate, Scratch) {
    const Input input = weights.input.slice(gate * dim, dim);
    const Output padded = space.input.slice(gate * space.width, space.width);
    std::fill(std::copy_n(input.data, input.size(), padded.data), padded.data + padded.size(), 0.0F);
    const Panels panels = Panels::packed(space.recurrent.data, dim).from(0, gate * space.width);
    pack_transposed(weights.recurrent.slice(gate * dim, dim), panels);
    narrow(panels, dim, space.width);
  });
}

void project_words(const Team& team, const GruBatch& batch, const GruWorkspace& space) {
  const Index dim = batch.weights.recurrent.cols;
  team.for_rows(space.vectors.rows, 3 * space.width, [&](Index word) {
    for (Index gate = 0; gate < 3; ++gate) {
      copy_padded(batch.weights.bias.data + gate * dim, dim, space.projected.row(word) + gate * space.width);
    }
  });
  narrow_multiply(team, space.vectors, space.input, Transpose::right, space.projected, Write::add);
}

}  // namespace

std::size_t CpuBackend::gru_workspace_bytes(const GruShape& shape, GruMode mode) const {
  return GruWorkspace(shape, mode).bytes;
}

void CpuBackend::gru_forward(const GruBatch& batch, Output out) {
  const Team team = this->team();
  if (out.empty()) return;
  const GruWorkspace space(batch.shape(), batch.mode, batch.workspace.data);
  join_rows({batch.words, batch.word_rows}, space.vectors);
  prepare_weights(team, batch.weights, space);
  project_words(team, batch, space);
  team.for_each(GruTile::count(out.rows),
                [&](Index tile, Scratch scratch) { ForwardTile(batch, space, tile, scratch).run(out); });
}

}  // namespace carl::cpu
