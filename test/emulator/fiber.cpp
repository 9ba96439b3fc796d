#include "test/emulator/fiber.h"

#include <cstdint>
#include <new>

namespace carl::emulator {

#if defined(__x86_64__)

// swapcontext makes a system call, and a kernel switches millions of times. This saves only the registers
// that the System V ABI asks a callee to keep.
extern "C" void carl_switch_stacks(void** save, void* resume);
asm(R"(
  .pushsection .text
  .p2align 4
  .globl carl_switch_stacks
  .hidden carl_switch_stacks
  .type carl_switch_stacks, @function
carl_switch_stacks:
  .irp saved, rbp, rbx, r12, r13, r14, r15
  push %\saved
  .endr
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  .irp saved, r15, r14, r13, r12, rbx, rbp
  pop %\saved
  .endr
  ret
  .size carl_switch_stacks, . - carl_switch_stacks
  .popsection
)");

void Fiber::reset(std::span<std::byte> stack, void (*entry)()) {
  struct FirstFrame {
    std::uint64_t registers[6];
    void (*resume)();
    void* caller;  // none, which ends a debugger's backtrace
  };
  std::byte* top = stack.data() + stack.size();
  top -= reinterpret_cast<std::uintptr_t>(top) % 16;
  stack_pointer_ = new (top - sizeof(FirstFrame)) FirstFrame{{}, entry, nullptr};
}

void Fiber::switch_to(Fiber& next) {
  carl_switch_stacks(&stack_pointer_, next.stack_pointer_);
}

#else

void Fiber::reset(std::span<std::byte> stack, void (*entry)()) {
  getcontext(&context_);
  context_.uc_stack.ss_sp = stack.data();
  context_.uc_stack.ss_size = stack.size();
  makecontext(&context_, entry, 0);
}

void Fiber::switch_to(Fiber& next) {
  swapcontext(&context_, &next.context_);
}

#endif

}  // namespace carl::emulator
