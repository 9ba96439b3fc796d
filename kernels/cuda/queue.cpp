#include "kernels/cuda/queue.h"

#include <type_traits>
#include <utility>

namespace carl::cuda {
namespace {

/// A run needs a few dozen. Where products hardly ever repeat, steps with further signatures get no graph.
constexpr std::size_t kMaxSignatures = 256;

enum class Kind { launch, gemm, sort, zero };

template <class T>
std::uint64_t word_of(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<std::uintptr_t>(value);
  } else if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<std::uint32_t>(value);
  } else {
    return static_cast<std::uint64_t>(value);
  }
}

}  // namespace

template <class Call, class... Fixed>
void Queue::submit(Call call, Fixed... fixed) {
  if (!in_step()) return call(held_);
  held_.calls.emplace_back(call);
  held_.signature.insert(held_.signature.end(), {word_of(fixed)...});
}

void Queue::launch(Launch task) {
  if (!in_step()) return Device::launch(task);
  submit([this, i = held_.launches.size()](const Held& held) { Device::launch(held.launches[i]); },
         Kind::launch, task.kernel, task.grid.threads, task.grid.shared_bytes);
  held_.launches.push_back(std::move(task));
}

void Queue::gemm(const Gemm& product) {
  const auto [kind, transpose_a, transpose_b, m, n, k, a, lda, b, ldb, beta, c, ldc] = product;
  submit([this, product](const Held&) { Device::gemm(product); }, Kind::gemm, kind, transpose_a, transpose_b,
         m, n, k, a, lda, b, ldb, beta, c, ldc);
}

void Queue::sort(const PairSort& pairs, Span<std::byte> storage) {
  const auto [keys, values, sorted_keys, sorted_values, count, bits] = pairs;
  submit([this, pairs, storage](const Held&) { Device::sort(pairs, storage); }, Kind::sort, keys, values,
         sorted_keys, sorted_values, count, bits, storage.data, storage.size);
}

void Queue::zero(void* device, std::size_t bytes) {
  submit([this, device, bytes](const Held&) { Device::zero(device, bytes); }, Kind::zero, device, bytes);
}

void Queue::flush() {
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  if (held_.calls.empty()) return;
  const Held held = std::exchange(held_, {});
  const auto call_all = [&] {
    for (const auto& call : held.calls) call(held);
  };
  if (memory_was_freed_.exchange(false)) graphs_.clear();
  const auto entry = graphs_.find(held.signature);
  if (entry == graphs_.end()) {
    if (graphs_.size() < kMaxSignatures) graphs_.try_emplace(held.signature);
    return call_all();
  }
  if (!entry->second) entry->second = capture(call_all);
  replay(*entry->second, held.launches);
}

void Queue::run_step(const std::function<void()>& operations) {
  stepping_ = std::this_thread::get_id();
  try {
    operations();
    flush();
  } catch (...) {
    held_ = {};
    stepping_ = std::thread::id();
    throw;
  }
  stepping_ = std::thread::id();
}

void Queue::release(void* memory, Memory kind) noexcept {
  try {
    if (in_step()) flush();  // what is held may use the memory
  } catch (...) {
    held_ = {};
    failure_ = std::current_exception();
  }
  memory_was_freed_ = true;
  Device::release(memory, kind);
}

}  // namespace carl::cuda
