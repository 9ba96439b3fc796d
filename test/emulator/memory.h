// The emulated card's memory. All of it starts as poison, which is NaN as a float, half or double and -1 as
// an integer, and lies between guard bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <stdexcept>

#include "kernels/backend.h"

namespace carl::emulator {

/// What would be an error or undefined behaviour on a card.
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

constexpr int kPoison = 0xFF;

/// Bytes aligned to 256, as cudaMalloc's are.
class GuardedBytes {
 public:
  explicit GuardedBytes(std::size_t size);

  [[nodiscard]] std::byte* data() const { return storage_.get() + kGuard; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool contains(const void* address, std::size_t bytes) const {
    const auto offset = reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(data());
    return offset <= size_ && bytes <= size_ - offset;
  }
  [[nodiscard]] bool guards_are_intact() const;
  void poison();

 private:
  static constexpr std::size_t kGuard = 256;
  struct Free {
    void operator()(std::byte* storage) const;
  };

  std::unique_ptr<std::byte, Free> storage_;
  std::size_t size_;
};

/// There is one emulated card in a process. Hold this for all that follows, and while a kernel runs.
[[nodiscard]] std::unique_lock<std::mutex> lock_card();

std::size_t used_bytes();
std::size_t free_bytes();
/// Null when the memory has run out.
void* allocate(std::size_t bytes, Memory kind);
void release(void* memory, Memory kind);
/// Whether the bytes lie within one live allocation of that kind.
bool is_allocated(const void* address, std::size_t bytes, Memory kind);
/// Throws Fault, naming `what`, unless the bytes lie within one live allocation on the device.
void require_device_memory(const void* address, std::size_t bytes, const char* what);
bool guards_are_intact();

bool overlap(const void* first, std::size_t first_bytes, const void* second, std::size_t second_bytes);

}  // namespace carl::emulator
