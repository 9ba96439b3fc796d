#include "kernels/cuda/context.h"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

namespace carl::cuda {
namespace {

// Several times what a multiprocessor holds at once, so that the last wave of blocks is a small share.
constexpr Index kLossBlocksPerMultiprocessor = 32;

}  // namespace

int narrow(Index size) {
  if (!std::in_range<int>(size)) {
    throw std::runtime_error("a GPU operation over " + std::to_string(size) +
                             " items is beyond the limit of 2^31 - 1; use smaller batches");
  }
  return static_cast<int>(size);
}

void* allocate(Queue& queue, std::size_t bytes, Memory kind) {
  if (void* const memory = queue.try_allocate(std::max<std::size_t>(bytes, 1), kind)) return memory;
  const std::string wanted = std::to_string(bytes) + " bytes wanted";
  if (kind == Memory::pinned) throw std::runtime_error("out of pinned host memory: " + wanted);
  throw std::runtime_error("out of GPU memory on the " + queue.card().name + ": " + wanted + ", " +
                           std::to_string(queue.free_bytes()) + " free");
}

Scratch::~Scratch() {
  if (memory_ != nullptr) queue_.release(memory_, Memory::device);
}

void Scratch::resize(std::size_t bytes) {
  if (bytes == capacity_) return;
  if (memory_ != nullptr) queue_.release(std::exchange(memory_, nullptr), Memory::device);
  capacity_ = 0;
  if (bytes == 0) return;
  memory_ = allocate(queue_, bytes, Memory::device);
  capacity_ = bytes;
  if (zeroed_) queue_.zero(memory_, bytes);
}

void* Scratch::reserve_bytes(std::size_t bytes) {
  // Growing by a quarter more than is needed lets batches of slightly different sizes soon stop allocating.
  if (bytes > capacity_) resize(capacity_ == 0 ? bytes : bytes + bytes / 4);
  return memory_;
}

Context::Context(const BackendOptions& options)
    : tensor_cores(options.half_precision && queue.card().architecture >= 80),
      max_loss_blocks_(kLossBlocksPerMultiprocessor * queue.card().multiprocessors),
      block_sums_(loss_memory_.reserve<double>(max_loss_blocks_ + 1)),
      finished_blocks_(reinterpret_cast<unsigned*>(block_sums_ + max_loss_blocks_)) {}

Index Context::loss_blocks(Index wanted) const {
  return std::min(wanted, max_loss_blocks_);
}

void Context::zero(Span<float> values) {
  if (!values.empty()) queue.zero(values.data, values.size * sizeof(float));
}

}  // namespace carl::cuda
