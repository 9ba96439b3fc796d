// The one interface between the engine and a device.
//
// Operations run in the order of their calls and may return before they finish. One thread drives a back
// end; only allocate and release may be called from any. Every operation accepts empty inputs, passes NaN on
// to its results, and repeats bit for bit: on the CPU for any number of threads, on a GPU for one card.
// Outputs never overlap inputs. Scratch memory other than the GRU's belongs to the back end, and grows when
// an operation needs more than was reserved.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/adam.h"
#include "kernels/code_scan.h"
#include "kernels/gru.h"
#include "kernels/joined_rows.h"
#include "kernels/loss.h"
#include "kernels/random.h"
#include "kernels/scratch_need.h"
#include "kernels/skip_gram.h"
#include "kernels/thread_pool.h"
#include "kernels/transformer.h"
#include "kernels/view.h"

namespace carl {

enum class Memory {
  device,
  pinned  ///< host memory that uploads without a wait
};
enum class Transpose { none, left, right };
enum class Write { overwrite, add };

struct BackendOptions {
  int threads = 1;             ///< of the host
  bool half_precision = true;  ///< lets a GPU use tensor cores; master weights and sums stay fp32
  bool bf16 = false;           ///< the same for a processor's bf16 products
  /// Set by load_backend, so that a module works with the program's threads and starts none beside them.
  RunInParallel run_in_parallel = nullptr;
};

class Backend {
 public:
  /// A point in the order of operations. Mark{} is the start.
  using Mark = std::uint64_t;

  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// For people: "CPU (AVX2, 2 threads)".
  [[nodiscard]] virtual std::string description() const = 0;
  /// Whether operations run on the caller's own cores.
  [[nodiscard]] virtual bool is_host() const = 0;
  /// Those of its options. They may also lay out its inputs and take in its results.
  [[nodiscard]] virtual int host_threads() const = 0;

  /// Whether a GRU of this dimension runs in fp32 although the options and the device allow less.
  [[nodiscard]] virtual bool gru_needs_fp32(Index /*dim*/) const { return false; }
  /// The counts of texts at which a GRU of this dimension changes to other kernels, rising.
  [[nodiscard]] virtual std::vector<Index> gru_thresholds(Index /*dim*/) const { return {}; }

  // Memory and order

  /// Device memory that can still be allocated.
  [[nodiscard]] virtual std::size_t free_bytes() const = 0;
  /// The scratch memory that such work takes. A GPU's figure is exact, and the CPU's is a rough bound.
  [[nodiscard]] virtual std::size_t scratch_bytes(const ScratchNeed& need) const = 0;
  /// Leaves a GPU with exactly that scratch memory. Use ReservedScratch.
  virtual void size_scratch(const ScratchNeed& /*need*/) {}
  /// Uninitialised, and aligned to 256 bytes.
  virtual void* allocate(std::size_t bytes, Memory kind) = 0;
  /// Waits for operations that may still use the memory.
  virtual void release(void* memory, Memory kind) noexcept = 0;
  /// A pinned source must stay unchanged until a later mark has passed; any other is free on return.
  virtual void upload(void* device, const void* host, std::size_t bytes) = 0;
  /// The same, from pinned memory into memory that no unfinished operation uses. A GPU then copies while it
  /// still works on earlier operations.
  virtual void upload_ahead(void* device, const void* pinned, std::size_t bytes) {
    upload(device, pinned, bytes);
  }
  /// Waits for the result.
  virtual void download(void* host, const void* device, std::size_t bytes) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void zero(void* device, std::size_t bytes) = 0;
  virtual Mark mark() = 0;
  /// Returns once everything called before the mark has finished.
  virtual void wait(Mark mark) = 0;
  /// Seconds on the device's clock between two of the last 64 marks. Waits for both.
  virtual double seconds_between(Mark first, Mark second) = 0;

  /// Calls `operations`, which are much the same at every step. A GPU takes them as one graph, if their
  /// matrix products have shapes and addresses that it has met before; see round_size.
  virtual void run_step(const std::function<void()>& operations) { operations(); }
  /// Why a GPU has given up graphs, and launches each operation by itself. Empty if it has not.
  [[nodiscard]] virtual std::string graph_failure() const { return {}; }
  /// For profiling. Until an empty one replaces it, a GPU makes no graphs, and tells the watcher the name of
  /// each kernel or library call that it has just queued.
  using Watcher = std::function<void(const char* name)>;
  virtual void watch(const Watcher& /*watcher*/) {}

  // Rows

  /// out[i] = bound * (2 * unit_float(word i of the key) - 1), the same bits on every back end.
  virtual void fill_uniform(Span<float> out, float bound, RandomKey key) = 0;
  /// out = left * right, after transposing at most one of them.
  virtual void multiply(Input left, Input right, Transpose transpose, Output out, Write write) = 0;
  virtual void join_rows(const JoinedRows& rows, Output out) = 0;
  /// With `unit`, the gradient of x is (g - u (u . g)) / length, where g = out_gradient[i] and u = x /
  /// length.
  virtual void join_rows_backward(const JoinedRows& rows, Input out_gradient,
                                  const JoinedGradients& gradients) = 0;
  /// table[rows[i]] += in[i], for distinct rows.
  virtual void scatter_rows(Input in, Indices rows, Output table) = 0;
  /// out = sparse * table: weighted sums of rows.
  virtual void sum_rows(const SparseRows& sparse, Input table, Output out, Write write) = 0;
  /// out = transpose(sparse) * in, by a sort and a segmented sum: the gradient of sum_rows.
  virtual void spread_rows(const SparseRows& sparse, Input in, Output out, Write write) = 0;

  /// The k = columns.cols <= scores.cols best scores of each row, falling; the lower column wins a tie.
  /// Scores may be infinite, but not NaN.
  virtual void top_k(Input scores, Matrix<std::int32_t> columns, Output values) = 0;

  /// For searches, which only the CPU answers. Any thread may call it, and does all of the work.
  virtual void scan_codes(const CodeScan& /*task*/) const {
    throw std::logic_error("only the CPU scans codes");
  }

  // The encoder

  /// Never shrinks when a count in the shape grows.
  [[nodiscard]] virtual std::size_t gru_workspace_bytes(const GruShape& shape, GruMode mode) const = 0;
  virtual void gru_forward(const GruBatch& batch, Output out) = 0;
  /// Follows a forward pass over the same batch in training mode.
  virtual void gru_backward(const GruBatch& batch, Input out_gradient, const GruGradients& gradients) = 0;
  /// Replaces the batch's states by the layer's output.
  virtual void transformer_layer(const TransformerLayer& layer, const TokenBatch& batch) = 0;

  // Losses and updates

  virtual void triplet_loss(const TripletLoss& task) = 0;
  virtual void gaussian_loss(const GaussianLoss& task) = 0;
  virtual void softmax_loss(const SoftmaxLoss& task) = 0;
  virtual void skip_gram(const SkipGramBatch& batch) = 0;
  /// The updates are of different matrices, none of which is part of a gradient.
  virtual void adam(std::span<const AdamUpdate> updates) = 0;
};

}  // namespace carl

/// A module's one exported symbol. Throws std::runtime_error, with the reason, where its device is absent.
extern "C" [[gnu::visibility("default")]] carl::Backend* carl_create_backend(
    const carl::BackendOptions& options);
