#include "kernels/cuda/queue.h"

#include <algorithm>
#include <stdexcept>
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
void Queue::submit(const char* name, Call call, Fixed... fixed) {
  if (in_step()) {
    held_.calls.emplace_back(call);
    held_.signature.insert(held_.signature.end(), {word_of(fixed)...});
    return;
  }
  call(held_);
  if (watcher_) watcher_(name);
}

void Queue::launch(Launch task) {
  if (!in_step()) return submit(task.grid.kernel, [&](const Held&) { Device::launch(task); });
  const auto call = [this, i = held_.launches.size()](const Held& held) { Device::launch(held.launches[i]); };
  submit(task.grid.kernel, call, Kind::launch, task.kernel, task.grid.threads, task.grid.shared_bytes);
  held_.launches.push_back(std::move(task));
}

void Queue::gemm(const Gemm& product) {
  const auto [kind, transpose_a, transpose_b, m, n, k, a, lda, b, ldb, beta, c, ldc] = product;
  submit(
      "gemm", [this, product](const Held&) { Device::gemm(product); }, Kind::gemm, kind, transpose_a,
      transpose_b, m, n, k, a, lda, b, ldb, beta, c, ldc);
}

void Queue::sort(const PairSort& pairs, Span<std::byte> storage) {
  const auto [keys, values, sorted_keys, sorted_values, count, bits] = pairs;
  submit(
      "sort", [this, pairs, storage](const Held&) { Device::sort(pairs, storage); }, Kind::sort, keys, values,
      sorted_keys, sorted_values, count, bits, storage.data, storage.size);
}

void Queue::zero(void* device, std::size_t bytes) {
  submit(
      "zero", [this, device, bytes](const Held&) { Device::zero(device, bytes); }, Kind::zero, device, bytes);
}

/// A graph must not outlive memory that its library calls name, even if the address is given out again. Its
/// launches get new arguments before each run, so their memory does not matter.
void Queue::drop_graphs_of_freed_memory() {
  const std::scoped_lock lock(extents_mutex_);
  for (const auto& extent : freed_) {
    const auto lies_there = [&](std::uint64_t word) { return extent.first <= word && word < extent.second; };
    std::erase_if(graphs_, [&](const auto& entry) { return std::ranges::any_of(entry.first, lies_there); });
  }
  freed_.clear();
}

StepGraph* Queue::graph_for(const Held& held) {
  if (!graph_failure_.empty()) return nullptr;
  const auto entry = graphs_.find(held.signature);
  if (entry == graphs_.end()) {
    if (graphs_.size() < kMaxSignatures) graphs_.try_emplace(held.signature);
    return nullptr;
  }
  try {
    if (!entry->second) entry->second = capture([&] { held.call_all(); });
    update(*entry->second, held.launches);
    return entry->second.get();
  } catch (const std::runtime_error& error) {
    // Nothing has run yet. If the fault lies with a call and not with graphs, that call will throw again.
    graph_failure_ = error.what();
    graphs_.clear();
    return nullptr;
  }
}

void Queue::flush() {
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  drop_graphs_of_freed_memory();
  if (held_.calls.empty()) return;
  const Held held = std::exchange(held_, {});
  if (StepGraph* const graph = graph_for(held)) return replay(*graph);
  held.call_all();
}

void Queue::run_step(const std::function<void()>& operations) {
  if (watcher_) return operations();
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

void* Queue::try_allocate(std::size_t bytes, Memory kind) {
  void* const memory = Device::try_allocate(bytes, kind);
  if (memory != nullptr && kind == Memory::device) {
    const std::scoped_lock lock(extents_mutex_);
    allocated_[word_of(memory)] = word_of(memory) + bytes;
  }
  return memory;
}

void Queue::release(void* memory, Memory kind) noexcept {
  try {
    if (in_step()) flush();  // what is held may use the memory
  } catch (...) {
    held_ = {};
    failure_ = std::current_exception();
  }
  if (kind == Memory::device) {
    const std::scoped_lock lock(extents_mutex_);
    freed_.insert(allocated_.extract(word_of(memory)));
  }
  Device::release(memory, kind);
}

}  // namespace carl::cuda
