// Large tables are read at random places, where small pages would miss the TLB nearly every time. Huge pages
// are also far quicker to take from the system.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <vector>

#include "kernels/thread_pool.h"

namespace carl {

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

/// For memory that has not been written yet. It is only advice: a refusal costs speed alone.
inline void ask_for_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(memory) % kHugePage;
  if (bytes >= skipped + kHugePage)
    madvise(static_cast<char*>(memory) + skipped, (bytes - skipped) / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

/// While it is set, it may put a file under the memory of a large array. See core/distributed/spill.h.
inline std::atomic<void (*)(void* memory, std::size_t bytes)> back_with_file = nullptr;

/// Every array that grows with the network gets its room here.
template <class T>
void reserve_huge(std::vector<T>& values, std::size_t count) {
  values.reserve(count);
  ask_for_huge_pages(values.data(), count * sizeof(T));
  if (const auto back = back_with_file.load(); back != nullptr && values.empty())
    back(values.data(), count * sizeof(T));
}

/// Has the system hand over the memory for `count` more values, as far as that is reserved. It clears each
/// page first, which takes longer than most loops that fill one. Here threads share that work.
template <class T>
void take_pages(std::vector<T>& values, std::size_t count, int threads) {
  constexpr std::size_t kSmallPage = 4096;
  const std::size_t bytes = std::min(count, values.capacity() - values.size()) * sizeof(T);
  if (threads == 1 || bytes < kHugePage) return;
  auto* const memory = reinterpret_cast<volatile char*>(values.data() + values.size());
  const auto touch = [&](Index piece, int /*thread*/) {
    const std::size_t end = std::min(bytes, (piece + 1) * kHugePage);
    for (std::size_t offset = piece * kHugePage; offset < end; offset += kSmallPage) memory[offset] = 0;
  };
  run_in_parallel(ParallelWork::of(divide_up(bytes, kHugePage), threads, touch));
}

template <class T>
std::vector<T> huge_vector(std::size_t count, int threads = 1) {
  std::vector<T> values;
  reserve_huge(values, count);
  take_pages(values, count, threads);
  values.resize(count);
  return values;
}

}  // namespace carl
