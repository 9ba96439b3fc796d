// What the GRU's two passes share: the tiles of texts, and the layout of the workspace.
//
// A piece of work is a tile of neighbouring texts, which one thread takes through all its time steps. A step
// is two small products with packed recurrent weights (the second needs r), each followed by a loop of gate
// arithmetic. Every gate is padded to `width` columns, with zero weights, so no loop has a remainder.
#pragma once

#include <algorithm>
#include <cstddef>

#include "kernels/cpu/product.h"
#include "kernels/gru.h"

namespace carl::cpu {

/// Texts of falling length. Their tokens get the same slots as in GruBatch::tokens, but ordered by time step
/// and then by text, so that either pass moves through memory in one direction.
class GruTile {
 public:
  /// Two register tiles: enough to reuse each panel of weights, and few enough to share a batch out evenly.
  static constexpr Index kTexts = 2 * kTileRows;

  static Index count(Index texts) { return divide_up(texts, kTexts); }

  /// The pace at which a step's products, of three gates, fetch this many rows of `width` for each text.
  static constexpr Index lines_per_tile(Index rows) {
    return divide_up(rows * kTileRows * kPanel, 3 * kLine);
  }

  GruTile(const GruBatch& batch, Index number)
      : first_(number * kTexts),
        texts_(std::min(kTexts, batch.offsets.size - 1 - first_)),
        offsets_(batch.offsets.data + first_),
        tokens_(batch.tokens.data) {}

  [[nodiscard]] Index first_text() const { return first_; }
  [[nodiscard]] Index texts() const { return texts_; }
  [[nodiscard]] Index length(Index text) const { return offsets_[text + 1] - offsets_[text]; }
  [[nodiscard]] Index steps() const { return length(0); }
  [[nodiscard]] std::int32_t word(Index text, Index step) const { return tokens_[offsets_[text] + step]; }
  [[nodiscard]] Index first_slot() const { return offsets_[0]; }
  [[nodiscard]] Index end_slot() const { return offsets_[texts_]; }
  /// The number of texts that have a token at this step. They come first.
  [[nodiscard]] Index active(Index step) const {
    Index count = texts_;
    while (count > 0 && length(count - 1) <= step) --count;
    return count;
  }
  /// 1 / length, for the mean.
  [[nodiscard]] float share(Index text) const { return 1.0F / std::max<Index>(length(text), 1); }

 private:
  Index first_;
  Index texts_;
  const std::int32_t* offsets_;
  const std::int32_t* tokens_;
};

struct GruWorkspace {
  /// With no memory, only counts the bytes.
  GruWorkspace(const GruShape& shape, GruMode mode, std::byte* memory = nullptr) {
    const auto take = [&]<class T>(Matrix<T>& matrix, Index rows, Index cols) {
      matrix = {memory != nullptr ? reinterpret_cast<T*>(memory + bytes) : nullptr, rows, cols};
      bytes += round_up(rows * cols, kLine) * sizeof(T);
    };
    const bool training = mode == GruMode::training;
    width = round_up(shape.dim, kPanel);
    take(input, 3 * width, shape.word_dim);
    take(recurrent, 3 * width, shape.dim);
    take(vectors, shape.words, shape.word_dim);
    take(projected, shape.words, 3 * width);
    take(gates, training ? shape.tokens : 0, 3 * width);
    take(states, training ? shape.tokens : 0, width);
    take(words, training ? shape.tokens : 0, 1);
    take(tile_gradients, training ? GruTile::count(shape.texts) : 0, 3 * (shape.dim + 1) * width);
  }

  Index width = 0;
  std::size_t bytes = 0;
  Output input;                ///< A, with each gate's rows padded
  Output recurrent;            ///< room for B, which each pass packs its own way
  Output vectors;              ///< x for each word
  Output projected;            ///< A x + b for each word, and later its gradient
  Output gates;                ///< z, r and n for each slot, and later the gradients of their arguments
  Output states;               ///< h before each slot's step
  Matrix<std::int32_t> words;  ///< of each slot
  Output tile_gradients;       ///< each tile's share of the gradients of B and b
};

}  // namespace carl::cpu
