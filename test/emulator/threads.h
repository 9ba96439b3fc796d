// Runs a grid on the CPU: one block after another, with the block's threads as fibers.
//
// The schedule is hostile on purpose. A warp runs as far as it can before the next one starts, and the orders
// of threads and of blocks keep reversing, so code that lacks a barrier, or whose result depends on the order
// of blocks, tends to go wrong.
#pragma once

#include <cstddef>
#include <functional>
#include <source_location>
#include <span>
#include <string>

#include "kernels/cuda/platform/device.h"
#include "kernels/cuda/platform/registers.h"
#include "test/emulator/memory.h"

namespace carl::emulator {

struct Coordinates {
  unsigned x = 0;
  unsigned y = 0;
};

/// What the running thread sees.
struct Registers {
  Coordinates thread, block, block_size, grid_size;
  const GuardedBytes* shared = nullptr;
  int architecture = 0;
};
inline Registers running;

/// Throws Fault, with the kernel, block and thread, if the launch is invalid or a thread faults.
void run_grid(const cuda::Grid& grid, const cuda::Card& card, const std::function<void()>& kernel);

// The rest is for a running thread to call.

/// Abandons the launch.
[[noreturn]] void fault(const char* reason);

inline void require_sm80() {
  if (running.architecture < 80) fault("an instruction needs sm_80");
}

/// Every thread of the block must reach the same one.
void barrier(const std::source_location& place);

/// Works on the `operands` of all lanes at once.
using WarpOperation = void (*)(std::span<void* const, cuda::kWarp> operands);
/// Returns once all 32 lanes have called with the same operation, and it has run.
void warp_wide(WarpOperation operation, void* operands);

enum class Space { device, shared, either };
/// Faults unless the access is aligned and lies in that space.
inline void check_access(const void* address, std::size_t bytes, std::size_t alignment, Space space) {
  if (reinterpret_cast<std::uintptr_t>(address) % alignment != 0) fault("misaligned access");
  if (space != Space::device && running.shared->contains(address, bytes)) return;
  if (space != Space::shared && is_allocated(address, bytes, Memory::device)) return;
  fault("access out of bounds");
}

/// cp.async. The destination is poison from the start of a copy until its wait, when the data lands.
void start_copy(void* shared, const void* global);
void commit_copies();
void wait_for_copies(int pending);

}  // namespace carl::emulator
