// What operations share: the device, and scratch memory.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "kernels/cuda/queue.h"

namespace carl::cuda {

/// A size as the int that cuBLAS and CUB take. Throws where it does not fit.
int narrow(Index size);

/// Never null. Throws std::runtime_error, naming the bytes wanted and free.
void* allocate(Queue& queue, std::size_t bytes, Memory kind);

/// One reusable block of device memory. The stream orders its uses, so only growth waits for the device.
class Scratch {
 public:
  /// With `zeroed`, new memory holds zeros, and its users must leave it so.
  explicit Scratch(Queue& queue, bool zeroed = false) : queue_(queue), zeroed_(zeroed) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// Leaves it with exactly this much.
  void resize(std::size_t bytes);
  [[nodiscard]] std::size_t bytes() const { return capacity_; }
  /// Grows if it must. Valid until the next call.
  template <class T>
  T* reserve(Index count) {
    return static_cast<T*>(reserve_bytes(count * sizeof(T)));
  }

 private:
  void* reserve_bytes(std::size_t bytes);

  Queue& queue_;
  bool zeroed_;
  void* memory_ = nullptr;
  std::size_t capacity_ = 0;
};

/// Where the blocks of one launch add up a loss; see add_loss in reduce.h.
struct LossSum {
  double* total;  ///< may be null
  double* block_sums;
  unsigned* finished_blocks;  ///< zero between launches
};

class Context {
 public:
  explicit Context(const BackendOptions& options);

  /// How many blocks to launch for a kernel that strides over `wanted` blocks' work and ends in add_loss.
  [[nodiscard]] Index loss_blocks(Index wanted) const;
  [[nodiscard]] LossSum loss_sum(double* total) const { return {total, block_sums_, finished_blocks_}; }
  void zero(Span<float> values);
  /// See Backend.
  [[nodiscard]] std::size_t scratch_bytes(const ScratchNeed& need) const;
  void size_scratch(const ScratchNeed& need);

  Queue queue;
  const bool tensor_cores;  ///< allowed by the options, and of sm_80 or later

  Scratch matrix{queue};  ///< logits, or gradients
  // The stages of a segmented sum.
  Scratch keys{queue};
  Scratch terms{queue};
  Scratch sorted_keys{queue};
  Scratch sorted_terms{queue};
  Scratch sort_storage{queue};
  Scratch run_sums{queue};
  Scratch finished_runs{queue, true};

 private:
  /// Each of those blocks, with its bytes.
  [[nodiscard]] std::vector<std::pair<Scratch Context::*, std::size_t>> sizes_for(
      const ScratchNeed& need) const;

  Scratch loss_memory_{queue, true};
  Index max_loss_blocks_;
  double* block_sums_;
  unsigned* finished_blocks_;
};

}  // namespace carl::cuda
