// The host's side of a card: its stream of work, and the calls into the CUDA runtime, cuBLAS and CUB. Each
// call keeps its library's conventions and adds only the check of its result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernels/backend.h"

namespace carl::cuda {

/// IEEE binary16, for storage only.
struct Half {
  std::uint16_t bits;
};

struct Card {
  std::string name;
  int multiprocessors = 0;
  int architecture = 0;  ///< of the code that runs on it, which may be older than the card: 80 for sm_80
  std::size_t shared_bytes = 0;  ///< the most that one block can ask for
};

/// Sums are fp32 in every case.
enum class GemmKind {
  fp32,
  tf32,          ///< fp32 matrices, whose factors may be rounded to 10 bits of mantissa
  half_factors,  ///< A and B are Half
  half           ///< A, B and C are Half
};

/// C = op(A) op(B) + beta C, column-major as in BLAS. C is m x n, and is not read when beta is 0.
struct Gemm {
  GemmKind kind;
  bool transpose_a, transpose_b;
  int m, n, k;
  const void* a;
  int lda;
  const void* b;
  int ldb;
  float beta;
  void* c;
  int ldc;
};

/// A stable sort of pairs by the low `bits` of their keys, from one pair of arrays to another.
struct PairSort {
  const std::uint32_t* keys;
  const std::uint64_t* values;
  std::uint32_t* sorted_keys;
  std::uint64_t* sorted_values;
  int count;
  int bits;
};

/// A launch must have at least one block.
struct Grid {
  const char* kernel;  ///< for error messages
  Index blocks;
  int threads;
  std::size_t shared_bytes = 0;
  Index slabs = 1;  ///< gridDim.y
};

/// A kernel with its arguments. Use launch() in primitives.h.
struct Launch {
  Grid grid;
  const void* kernel;
  std::vector<void*> arguments;   ///< the address of each
  std::shared_ptr<void> storage;  ///< holds them
};

/// A CUDA graph, ready to run.
struct StepGraph;

class Device {
 public:
  static constexpr int kEvents = 64;

  /// Opens the first visible card, or throws std::runtime_error with the reason.
  Device();
  ~Device();

  [[nodiscard]] const Card& card() const { return card_; }
  [[nodiscard]] std::size_t free_bytes() const;
  /// Null when the memory has run out.
  void* try_allocate(std::size_t bytes, Memory kind);
  /// Waits for the stream first.
  void release(void* memory, Memory kind) noexcept;

  void upload(void* device, const void* host, std::size_t bytes);
  /// On a second stream, for which the first then waits.
  void upload_ahead(void* device, const void* pinned, std::size_t bytes);
  /// Waits for the result.
  void download(void* host, const void* device, std::size_t bytes);
  void copy(void* to, const void* from, std::size_t bytes);
  void zero(void* device, std::size_t bytes);

  void record(int event);
  void wait(int event);
  /// Both events must have passed.
  [[nodiscard]] double seconds_between(int first, int second) const;

  void gemm(const Gemm& product);
  [[nodiscard]] std::size_t sort_storage_bytes(const PairSort& pairs) const;
  void sort(const PairSort& pairs, Span<std::byte> storage);
  void launch(const Launch& task);

  /// Takes down the launches, products, sorts and zeroings that `operations` makes, and runs none of them.
  std::shared_ptr<StepGraph> capture(const std::function<void()>& operations);
  /// Gives a graph's launches these grids and arguments for its later runs. Their kernels must be the same.
  void update(StepGraph& graph, std::span<const Launch> launches);
  void replay(StepGraph& graph);

 private:
  struct State;
  std::unique_ptr<State> state_;
  Card card_;
};

}  // namespace carl::cuda
