#include "kernels/cpu/team.h"

#include <cstdint>
#include <exception>
#include <mutex>

#if defined(__SSE__)
#include <xmmintrin.h>
#endif

namespace carl::cpu {
namespace {

#if defined(__SSE__)
constexpr std::uint64_t kFlushBits = 0x8040;  // flush-to-zero and denormals-are-zero

std::uint64_t float_mode() {
  return _mm_getcsr();
}

void set_float_mode(std::uint64_t mode) {
  _mm_setcsr(static_cast<unsigned>(mode));
}
#elif defined(__aarch64__)
constexpr std::uint64_t kFlushBits = 1 << 24;  // FPCR.FZ

std::uint64_t float_mode() {
  std::uint64_t mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}

void set_float_mode(std::uint64_t mode) {
  asm volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}
#else
constexpr std::uint64_t kFlushBits = 0;

std::uint64_t float_mode() {
  return 0;
}

void set_float_mode(std::uint64_t /*mode*/) {}
#endif

/// Fading gradients and Adam's moments pass through the denormal range, which many processors handle a
/// hundred times more slowly. The mode belongs to the thread, so the caller gets its own back.
class FlushDenormals {
 public:
  FlushDenormals() { set_float_mode(saved_ | kFlushBits); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals() { set_float_mode(saved_); }

 private:
  std::uint64_t saved_ = float_mode();
};

}  // namespace

void Team::run(Index pieces, const void* body, Call call) const {
  if (pieces <= 1 || threads() == 1) {
    const FlushDenormals flush;
    for (Index piece = 0; piece < pieces; ++piece) call(body, piece, Scratch(own_[0]));
    return;
  }
  std::mutex failing;
  std::exception_ptr failure;
  const auto do_piece = [&](Index piece, int thread) {
    const FlushDenormals flush;
    try {
      call(body, piece, Scratch(own_[thread]));
    } catch (...) {
      const std::scoped_lock lock(failing);
      failure = std::current_exception();
    }
  };
  run_in_parallel_(ParallelWork::of(pieces, static_cast<int>(threads()), do_piece));
  if (failure) std::rethrow_exception(failure);
}

Index Team::first_segment(Indices offsets, Index work) {
  const auto is_before = [&](const std::int32_t& offset) { return offset + (&offset - offsets.data) < work; };
  return std::partition_point(offsets.data, offsets.data + offsets.size - 1, is_before) - offsets.data;
}

}  // namespace carl::cpu
