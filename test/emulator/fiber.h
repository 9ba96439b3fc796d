// Threads of execution that take turns on one core.
#pragma once

#include <cstddef>
#include <span>

#if !defined(__x86_64__)
#include <ucontext.h>
#endif

namespace carl::emulator {

/// A default-constructed fiber can stand for the caller: switching away from it records where to resume.
class Fiber {
 public:
  /// The next switch to this fiber starts `entry`, which must never return.
  void reset(std::span<std::byte> stack, void (*entry)());
  /// Suspends this fiber, which must be the running one.
  void switch_to(Fiber& next);

 private:
#if defined(__x86_64__)
  void* stack_pointer_ = nullptr;
#else
  ucontext_t context_{};
#endif
};

}  // namespace carl::emulator
