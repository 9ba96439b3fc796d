// The GRU text encoder of Cho et al. 2014, with mean pooling. From h = 0, for each token's word vector x:
//
//   z  = sigmoid(Az x + Bz h + bz)
//   r  = sigmoid(Ar x + Br h + br)
//   n  = tanh(An x + Bn (r * h) + bn)      the reset gate acts before Bn; cuDNN and PyTorch put it after
//   h' = z * h + (1 - z) * n
//
// A text's vector is the mean of h' over its tokens, and zero for an empty text.
#pragma once

#include <cstddef>

#include "kernels/view.h"

namespace carl {

/// Weights or their gradients, with the gates stacked in the order z, r, n.
template <class T>
struct GruWeights {
  Matrix<T> input;      ///< A: 3 dim x word_dim
  Matrix<T> recurrent;  ///< B: 3 dim x dim
  Span<T> bias;         ///< b: 3 dim

  static Index count(Index word_dim, Index dim) { return 3 * dim * (word_dim + dim + 1); }
  /// A, B and b, one after another in count() values.
  static GruWeights packed(T* data, Index word_dim, Index dim) {
    T* const after_input = data + 3 * dim * word_dim;
    return {{data, 3 * dim, word_dim}, {after_input, 3 * dim, dim}, {after_input + 3 * dim * dim, 3 * dim}};
  }
};

struct GruShape {
  Index texts = 0;
  Index tokens = 0;   ///< of all texts together
  Index longest = 0;  ///< tokens of the longest text
  Index words = 0;    ///< distinct ones
  Index word_dim = 0;
  Index dim = 0;
};

enum class GruMode { inference, training };

/// Texts in order of falling length, so that a tile of neighbours stops at the length of its first.
/// Padding is never stored: a text that has ended keeps its state and adds nothing to its mean.
struct GruBatch {
  GruWeights<const float> weights;
  Input words;        ///< a table of word vectors
  Indices word_rows;  ///< the batch's distinct words in it; A x + b is computed once for each
  Indices offsets;    ///< text i is tokens[offsets[i]] to tokens[offsets[i + 1] - 1]; offsets[0] is 0
  Indices tokens;     ///< places in `word_rows`
  /// For a backward pass on a GPU, the reverse of `tokens`, which saves it a sort: word i is at the places
  /// uses[use_offsets[i]] to uses[use_offsets[i + 1] - 1], in rising order.
  Indices use_offsets;
  Indices uses;
  Index longest = 0;
  GruMode mode = GruMode::inference;
  /// At least Backend::gru_workspace_bytes, from the start of an allocation. In training the forward pass
  /// leaves its activations here, and one backward pass uses them up.
  Span<std::byte> workspace;

  [[nodiscard]] GruShape shape() const {
    return {offsets.size - 1, tokens.size, longest, word_rows.size, words.cols, weights.recurrent.cols};
  }
};

struct GruGradients {
  GruWeights<float> weights;  ///< overwritten
  Output words;  ///< overwritten, a row for each of word_rows; empty where the word vectors are frozen
};

}  // namespace carl
