// How a block of the tensor-core recurrence holds its weights and its tile of texts.
//
// Each product is weights (128 x 128) times vectors (128 x texts). The weights are mma's A operand: each of
// the 8 warps keeps the 16 rows of its own units in registers, 96 of them for the three gates. The texts come
// in groups of 8, which are the columns of mma's B operand and are read from shared memory with ldmatrix.
//
// A lane receives rows g and g + 8 of a product. They are given the weights of the neighbouring units 2 g and
// 2 g + 1, so that a lane's results pack into one register a text, with no shuffle or transpose.
#pragma once

#include "kernels/cuda/gru_recurrence.h"
#include "kernels/cuda/gru_text.h"
#include "kernels/cuda/indexing.h"

namespace carl::cuda::tile {

constexpr int kDim = HalfWorkspace::kDim;
constexpr int kThreads = kDim / 16 * kWarp;
constexpr int kGroup = 8;              ///< texts in one mma
constexpr int kFragments = kDim / 16;  ///< mma instructions in one product for a group
constexpr int kCopy = 8;               ///< halves in one cp.async, and in one row of an ldmatrix

/// Three vectors of one text. The padding moves each text four banks on, which keeps both ldmatrix and the
/// accesses of read_cells and write_cells free of conflicts.
using Row = Half[kGates * kDim + kCopy];

template <int Texts>
struct alignas(16) Shared {
  /// Steps in flight. Small tiles have short steps, and need more of them to cover a read from memory.
  static constexpr int kStages = Texts == 32 ? 3 : 4;

  Row stages[kStages][Texts];
  Row operands[Texts];
};
static_assert(sizeof(Shared<32>) <= 99 * 1024, "the most that sm_86 and sm_89 give a block");

/// A lane's part of one vector for a group of texts: cell i is unit first_unit() + i / 2 of the lane's text
/// i % 2.
using Cells = Floats<4>;

__device__ inline int first_unit(int thread = thread_index()) {
  return 2 * (thread / 4);
}

/// The place in the tile of a lane's text `which` (0 or 1) of a group.
__device__ inline int text_of(int group, int which) {
  return kGroup * group + 2 * (lane_index() % 4) + which;
}

__device__ inline HalfPair pair_of(const Cells& cells, int which) {
  return to_halves(cells[which], cells[which + 2]);
}

__device__ inline Cells cells_of(const HalfPairs<2>& pairs) {
  const Floats<2> first = to_floats(pairs[0]);
  const Floats<2> second = to_floats(pairs[1]);
  return {{first[0], second[0], first[1], second[1]}};
}

__device__ inline HalfPairs<2> read_pairs(const Row* rows, int group, int vector) {
  const int column = vector * kDim + first_unit();
  return {
      {load<HalfPair>(&rows[text_of(group, 0)][column]), load<HalfPair>(&rows[text_of(group, 1)][column])}};
}

__device__ inline Cells read_cells(const Row* rows, int group, int vector) {
  return cells_of(read_pairs(rows, group, vector));
}

__device__ inline void write_cells(Row* rows, int group, int vector, const Cells& cells) {
  const int column = vector * kDim + first_unit();
  store(&rows[text_of(group, 0)][column], pair_of(cells, 0));
  store(&rows[text_of(group, 1)][column], pair_of(cells, 1));
}

/// The fragment that `thread` holds of the columns from 16 * `fragment` on. `weight(unit, k)` is the matrix.
template <class Weight>
__device__ HalfPairs<4> make_fragment(int thread, int fragment, Weight weight) {
  HalfPairs<4> result;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const int unit = first_unit(thread) + i % 2;
    const int k = 16 * fragment + 8 * (i / 2) + 2 * (thread % 4);
    result[i] = to_halves(weight(unit, k), weight(unit, k + 1));
  }
  return result;
}

/// A thread's part of one 128 x 128 matrix.
struct Weights {
  HalfPairs<4> fragments[kFragments];

  /// `all` has a row for each fragment of each matrix, and a column for each thread.
  __device__ Weights(Matrix<HalfPairs<4>> all, int matrix) {
#pragma unroll
    for (int i = 0; i < kFragments; ++i) {
      fragments[i] = load<HalfPairs<4>>(all.data + (matrix * kFragments + i) * kThreads + thread_index());
    }
  }
};

/// One whole vector for a group of texts, spread over a warp.
struct Operand {
  HalfPairs<4> quarters[kFragments / 2];

  __device__ Operand(const Row* rows, int group, int vector) {
    const Half* const start =
        &rows[kGroup * group + lane_index() % 8][vector * kDim + lane_index() / 8 * kCopy];
#pragma unroll
    for (int i = 0; i < kFragments / 2; ++i) quarters[i] = load_matrices(start + 4 * kCopy * i);
  }
};

/// sums += weights * operand
__device__ inline void add_product(Cells& sums, const Weights& weights, const Operand& operand) {
#pragma unroll
  for (int i = 0; i < kFragments; ++i) {
    const HalfPairs<4>& quarter = operand.quarters[i / 2];
    multiply_matrices(sums, weights.fragments[i], {{quarter[i % 2 * 2], quarter[i % 2 * 2 + 1]}});
  }
}

/// Between shared and device memory, rows move 16 bytes a thread. For that the block splits into one team of
/// neighbouring threads for each text.
template <int Texts>
class Team {
 public:
  using Piece = HalfPairs<kCopy / 2>;

  __device__ Team(Indices offsets, Index first_text) : text(Text::at(offsets, first_text + row())) {}

  /// Starts to copy `Vectors` vectors into the text's row, from the place of `vector` on.
  template <int Vectors>
  __device__ void fetch(Row* rows, int vector, const Half* from) const {
    Half* const to = place(rows, vector);
    for_pieces<Vectors>([&](int i) { start_copy(to + i, from + i); });
  }

  /// The other way, at once.
  template <int Vectors>
  __device__ void save(Row* rows, int vector, Half* to) const {
    const Half* const from = place(rows, vector);
    for_pieces<Vectors>([&](int i) { store(to + i, load<Piece>(from + i)); });
  }

  /// Saves the element-wise product of two vectors.
  __device__ void save_product(Row* rows, int first, int second, Half* to) const {
    for_pieces<1>([&](int i) {
      auto product = load<Piece>(place(rows, first) + i);
      const auto factor = load<Piece>(place(rows, second) + i);
#pragma unroll
      for (int pair = 0; pair < kCopy / 2; ++pair)
        product[pair] = multiply_halves(product[pair], factor[pair]);
      store(to + i, product);
    });
  }

  const Text text;

 private:
  static constexpr int kSize = kThreads / Texts;

  __device__ static int row() { return static_cast<int>(threadIdx.x / kSize); }
  __device__ static int own_column() { return static_cast<int>(threadIdx.x % kSize) * kCopy; }
  __device__ static Half* place(Row* rows, int vector) { return &rows[row()][vector * kDim]; }

  /// Calls `body` with the first column of each of this thread's pieces, if it has any.
  template <int Vectors, class Body>
  __device__ static void for_pieces(Body body) {
#pragma unroll
    for (int i = 0; i < Vectors * kDim; i += kSize * kCopy) {
      if (own_column() + i < Vectors * kDim) body(own_column() + i);
    }
  }
};

}  // namespace carl::cuda::tile
