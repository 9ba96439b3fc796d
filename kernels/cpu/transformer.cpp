// A transformer layer in three stages: the projection to queries, keys and values, attention, and the rest.
//
// Within a piece, a register's lanes hold different tokens. The weights are then the left operand of every
// product, and are read as they lie, with no packing. Norms and softmaxes need no sum across lanes.
#include <array>
#include <cmath>
#include <numbers>

#include "kernels/cpu/backend.h"

namespace carl::cpu {
namespace {

/// Three arrays of so many tokens fit in the second-level cache, and repay reading the weights from memory.
constexpr Index kTokensPerPiece = 96;
/// The hidden values are made and used so many at a time, and no product is deeper.
constexpr Index kDepth = 384;

/// The values of some tokens, with a column for each token.
struct Columns {
  Columns(Scratch& scratch, Index value_count, Index token_count)
      : values(value_count),
        tokens(token_count),
        padded(round_up(tokens, kPanel)),
        panels(Panels::packed(scratch.take<float>(values * padded), values)) {}

  [[nodiscard]] Block panel(Index first_token) const { return {panels.at(0, first_token), kPanel}; }

  /// From a row for each token. The lanes past the last token hold zeros.
  void read(ConstBlock rows) const {
    if (tokens < padded) std::fill_n(panel(padded - kPanel).data, values * kPanel, 0.0F);
    for (Index t = 0; t < tokens; t += kPanel)
      transpose(rows.from(t, 0), std::min(kPanel, tokens - t), values, panel(t));
  }
  void write(Block rows) const {
    for (Index t = 0; t < tokens; t += kPanel)
      transpose(panel(t), values, std::min(kPanel, tokens - t), rows.from(t, 0));
  }
  /// The values can then only be multiplied.
  void make_narrow() const {
    for (Index first = 0; first < values; first += kDepth)
      narrow(panels.from(first, 0), std::min(kDepth, values - first), padded);
  }
  /// Replaces each register by change(its row, the register).
  template <class Change>
  void update(const Change& change) const {
    for (Index t = 0; t < padded; t += kPanel) {
      float* at = panel(t).data;
      for (Index i = 0; i < values; ++i, at += kPanel) {
        store(at, change(i, load(at)));
        store(at + kLanes, change(i, load(at + kLanes)));
      }
    }
  }

  Index values;
  Index tokens;
  Index padded;
  Panels panels;
};

/// out = weights * in, for a narrowed `in`. A tile of weights stays in the first-level cache while every
/// panel passes.
void apply(ConstBlock weights, const Columns& in, const Columns& out, Write write, Scratch scratch) {
  for (Index first = 0; first < in.values; first += kDepth) {
    const Index depth = std::min(kDepth, in.values - first);
    for (Index row = 0; row < out.values; row += kTileRows) {
      const Index rows = std::min(kTileRows, out.values - row);
      Scratch rest = scratch;
      const NarrowLeft tile = narrow(Left::plain(weights.from(row, first)), rows, depth, rest);
      for (Index token = 0; token < in.padded; token += kPanel) {
        narrow_product(tile, in.panels.from(first, token), {rows, depth, kPanel},
                       out.panel(token).from(row, 0), first == 0 ? write : Write::add);
      }
    }
  }
}

ConstBlock block_of(Input matrix) {
  return {matrix.data, matrix.cols};
}

/// With erfc by formula 7.1.28 of Abramowitz and Stegun, whose error is below 3e-7.
Vec gelu(Vec x) {
  const Vec size = at_least(x, -x);
  const Vec z = size * (1 / std::numbers::sqrt2_v<float>);
  Vec power = broadcast(0.0000430638F);
  for (const float term : {0.0002765672F, 0.0001520143F, 0.0092705272F, 0.0422820123F, 0.0705230784F, 1.0F})
    power = power * z + term;
  for (int squarings = 0; squarings < 4; ++squarings) power *= power;
  return at_least(x, Vec{}) - 0.5F * size / power;
}

/// x = norm(x + bias)
void add_and_normalise(const Columns& x, const float* bias, const LayerNorm& norm, float epsilon) {
  const float share = 1.0F / x.values;
  for (Index t = 0; t < x.padded; t += kLanes) {
    const Block lanes{x.panels.at(0, t), kPanel};
    Vec mean{};
    for (Index i = 0; i < x.values; ++i) mean += load(lanes.row(i)) + bias[i];
    mean *= share;
    const auto centred = [&](Index i) { return load(lanes.row(i)) + bias[i] - mean; };
    Vec squares{};
    for (Index i = 0; i < x.values; ++i) squares += centred(i) * centred(i);
    const Vec inverse = 1.0F / sqrt(squares * share + epsilon);
    for (Index i = 0; i < x.values; ++i)
      store(lanes.row(i), centred(i) * inverse * norm.scale[i] + norm.shift[i]);
  }
}

void project(const Affine& affine, Input states, Block out, Scratch scratch) {
  const Columns x(scratch, states.cols, states.rows);
  x.read(block_of(states));
  x.make_narrow();
  const Columns part(scratch, states.cols, states.rows);
  for (Index first = 0; first < affine.weights.rows; first += states.cols) {
    apply(block_of(affine.weights).from(first, 0), x, part, Write::overwrite, scratch);
    part.update([&](Index i, Vec value) { return value + affine.bias[first + i]; });
    part.write(out.from(0, first));
  }
}

/// Replaces the scores of one panel of queries by their exponentials, and gives 1 / each lane's total.
std::array<Vec, 2> exponentiate(const Columns& scores, float sharpness) {
  const Block panel = scores.panel(0);
  std::array<Vec, 2> largest{load(panel.data), load(panel.data + kLanes)};
  for (Index key = 1; key < scores.values; ++key) {
    for (Index half = 0; half < 2; ++half)
      largest[half] = at_least(largest[half], load(panel.row(key) + half * kLanes));
  }
  std::array<Vec, 2> totals{};
  for (Index key = 0; key < scores.values; ++key) {
    for (Index half = 0; half < 2; ++half) {
      float* const at = panel.row(key) + half * kLanes;
      const Vec weight = exp((load(at) - largest[half]) * sharpness);
      store(at, weight);
      totals[half] += weight;
    }
  }
  return {1.0F / totals[0], 1.0F / totals[1]};
}

/// One head of one text. `head` starts at its queries, which the result replaces.
void attend(Block head, Index tokens, const TransformerShape& shape, Scratch scratch) {
  const Index width = shape.dim / shape.heads;
  // Side by side, the keys and the values stay in the first-level cache.
  const Output keys = scratch.matrix(tokens, width);
  const Output values = scratch.matrix(tokens, width);
  for (Index t = 0; t < tokens; ++t) {
    std::copy_n(head.row(t) + shape.dim, width, keys.row(t));
    std::copy_n(head.row(t) + 2 * shape.dim, width, values.row(t));
  }
  const NarrowLeft narrow_keys = narrow(Left::plain(block_of(keys)), tokens, width, scratch);
  const NarrowLeft narrow_values = narrow(Left::transposed(block_of(values)), width, tokens, scratch);
  const Columns scores(scratch, tokens, kPanel);
  Columns queries(scratch, width, kPanel);
  const Block panel = queries.panel(0);
  for (Index first = 0; first < tokens; first += kPanel) {
    queries.tokens = std::min(kPanel, tokens - first);
    queries.read(head.from(first, 0));
    narrow(queries.panels, width, kPanel);
    narrow_product(narrow_keys, queries.panels, {tokens, width, kPanel}, scores.panel(0), Write::overwrite);
    const auto [low, high] = exponentiate(scores, 1 / std::sqrt(static_cast<float>(width)));
    narrow(scores.panels, tokens, kPanel);
    narrow_product(narrow_values, scores.panels, {width, tokens, kPanel}, panel, Write::overwrite);
    for (Index i = 0; i < width; ++i) {
      store(panel.row(i), load(panel.row(i)) * low);
      store(panel.row(i) + kLanes, load(panel.row(i) + kLanes) * high);
    }
    queries.write(head.from(first, 0));
  }
}

/// All that follows attention.
void finish_layer(const TransformerLayer& layer, ConstBlock attended, Output states, Scratch scratch) {
  const TransformerShape& shape = layer.shape;
  const Columns sum(scratch, shape.dim, states.rows);
  const Columns in(scratch, shape.dim, states.rows);
  sum.read(block_of(states));
  in.read(attended);
  in.make_narrow();
  apply(block_of(layer.attention_out.weights), in, sum, Write::add, scratch);
  add_and_normalise(sum, layer.attention_out.bias, layer.after_attention, shape.epsilon);
  std::copy_n(sum.panels.data, sum.values * sum.padded, in.panels.data);
  in.make_narrow();
  for (Index first = 0; first < shape.hidden; first += kDepth) {
    Scratch rest = scratch;
    const Columns hidden(rest, std::min(kDepth, shape.hidden - first), states.rows);
    apply(block_of(layer.widen.weights).from(first, 0), in, hidden, Write::overwrite, rest);
    hidden.update([&](Index i, Vec value) { return gelu(value + layer.widen.bias[first + i]); });
    hidden.make_narrow();
    apply(block_of(layer.narrow.weights).from(0, first), hidden, sum, Write::add, rest);
  }
  add_and_normalise(sum, layer.narrow.bias, layer.after_network, shape.epsilon);
  sum.write({states.data, states.cols});
}

}  // namespace

void CpuBackend::transformer_layer(const TransformerLayer& layer, const TokenBatch& batch) {
  const Output states = batch.states;
  if (states.empty()) return;
  const TransformerShape& shape = layer.shape;
  Team all = team();
  const Index stride = skewed(3 * shape.dim);
  const Block projected{all.scratch.take<float>(states.rows * stride), stride};
  const Index pieces = divide_up(states.rows, kTokensPerPiece);
  const auto part = [&](Index piece) {
    return states.slice(piece * kTokensPerPiece,
                        std::min(kTokensPerPiece, states.rows - piece * kTokensPerPiece));
  };

  all.for_each(pieces, [&](Index piece, Scratch own) {
    project(layer.attention_in, part(piece), projected.from(piece * kTokensPerPiece, 0), own);
  });
  const Index texts = batch.offsets.size - 1;
  all.for_each(texts * shape.heads, [&](Index piece, Scratch own) {
    // Threads take different texts, so that no two write to one cache line.
    const std::int32_t* const text = batch.offsets.data + piece % texts;
    attend(projected.from(text[0], piece / texts * (shape.dim / shape.heads)), text[1] - text[0], shape, own);
  });
  all.for_each(pieces, [&](Index piece, Scratch own) {
    finish_layer(layer, projected.from(piece * kTokensPerPiece, 0), part(piece), own);
  });
}

}  // namespace carl::cpu
