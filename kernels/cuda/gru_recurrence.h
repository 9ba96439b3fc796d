// The two implementations of the GRU's recurrence, and the workspace that they share with gru.cu.
//
// Gates are stacked in the order z, r, n, and the reset gate acts before Bn; see kernels/gru.h. Both
// implementations work with u = 1 - z, which keeps its precision where a state is held for long:
//
//   h' = h + u * (n - h)
//
// Backwards, with g the gradient of h' and dz, dr, dn the gradients of the gates before their activations:
//
//   dz = -g * z * u * (n - h)      dn = g * u * (1 - n^2)      dr = (Bn^T dn) * h * r * (1 - r)
//   gradient of h = g * z + (Bn^T dn) * r + Bz^T dz + Br^T dr
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/cuda/context.h"
#include "kernels/cuda/platform/registers.h"

namespace carl::cuda {

/// Hands out aligned pieces of a workspace. With none, it only counts their bytes.
class Carver {
 public:
  explicit Carver(std::byte* workspace = nullptr) : workspace_(workspace) {}

  template <class T>
  Matrix<T> take(Index rows, Index cols) {
    constexpr Index kAlignment = 256;
    T* const data = workspace_ == nullptr ? nullptr : reinterpret_cast<T*>(workspace_ + bytes_);
    bytes_ += divide_up(rows * cols * Index{sizeof(T)}, kAlignment) * kAlignment;
    return {data, rows, cols};
  }
  [[nodiscard]] Index bytes() const { return bytes_; }

 private:
  std::byte* workspace_;
  Index bytes_ = 0;
};

/// The vectors saved for a token, side by side so that one address reaches them all. The forward pass leaves
/// u, r and h (the state before the token) and, in fp32, n. The backward pass replaces the gates by dz, dr
/// and dn, and adds r * h.
enum Vector { kZ, kR, kN, kState, kResetState };
constexpr int kGates = 3;
constexpr int kSavedVectors = 5;

/// What both recurrences keep. Counts of words and tokens go through round_size, and the added rows hold
/// zeros, so that the products of similar batches are the same calls.
template <class T>
struct Activations {
  Activations(Carver& carver, const GruShape& shape, GruMode mode)
      : words(carver.take<float>(round_size(shape.words), shape.word_dim)),
        tokens(carver.take<T>(mode == GruMode::training ? round_size(shape.tokens) : 0,
                              kSavedVectors * shape.dim)),
        projected_gradient(
            carver.take<float>(mode == GruMode::training ? words.rows : 0, kGates * shape.dim)),
        words_gradient(carver.take<float>(projected_gradient.rows, shape.word_dim)) {}

  Output words;  ///< x
  // The rest is empty in inference.
  Matrix<T> tokens;
  Output projected_gradient;  ///< for each word, the sum of its tokens' gate gradients
  Output words_gradient;
};

/// The fp32 recurrence, for any card.
struct FloatWorkspace {
  static constexpr int kMaxDim = 1024;

  FloatWorkspace(Carver& carver, const GruShape& shape, GruMode mode);

  Activations<float> saved;
  Output projected;   ///< A x for each word
  Output transposed;  ///< B^T
};

void run_forward(Context& context, const GruBatch& batch, const FloatWorkspace& workspace, Output out);
void run_backward(Context& context, const GruBatch& batch, const FloatWorkspace& workspace,
                  Input out_gradient);

/// The tensor-core recurrence, for one size of state and sm_80 or later.
struct HalfWorkspace {
  static constexpr int kDim = 128;

  /// From these counts of texts on, tiles of 8 and then tiles of 16 would outnumber the multiprocessors.
  static std::array<Index, 2> tile_thresholds(const Card& card) {
    return {8 * card.multiprocessors + 1, 16 * card.multiprocessors + 1};
  }

  HalfWorkspace(Carver& carver, const GruShape& shape, GruMode mode);

  Activations<Half> saved;
  Output products;                  ///< [dz dr dn]^T [h, r * h], of which dB is a half
  Matrix<Half> words;               ///< x
  Matrix<Half> input;               ///< A
  Matrix<Half> projected;           ///< A x for each word
  Matrix<HalfPairs<4>> fragments;   ///< B and then B^T, as the threads of a block hold them
  std::uint32_t* largest_gradient;  ///< the bits of the largest magnitude in out_gradient
  float* unscale;                   ///< the factor that turns the saved gate gradients into true ones
  /// h after each text; empty in inference. It comes last, so that the count of texts moves no factor of a
  /// product.
  Matrix<Half> last_states;
};

void run_forward(Context& context, const GruBatch& batch, const HalfWorkspace& workspace, Output out);
void run_backward(Context& context, const GruBatch& batch, const HalfWorkspace& workspace,
                  Input out_gradient);

}  // namespace carl::cuda
