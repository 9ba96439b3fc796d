#include "test/emulator/memory.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <map>
#include <new>
#include <string>

namespace carl::emulator {
namespace {

constexpr std::size_t kCapacity = std::size_t{8} << 30;
// Still NaN to a stray read, but unlike poison, so that a stray copy of poison shows.
constexpr std::byte guard_byte(std::size_t i) {
  return std::byte(i % 4 == 0 ? 0xA5 : kPoison);
}

struct Heap {
  std::map<const void*, GuardedBytes, std::greater<>> allocations;
  std::size_t used = 0;
};

Heap& heap(Memory kind) {
  // Never destroyed, as a static back end may outlive it.
  static auto* const heaps = new Heap[2];
  return heaps[kind == Memory::device ? 0 : 1];
}

}  // namespace

GuardedBytes::GuardedBytes(std::size_t size)
    : storage_(static_cast<std::byte*>(operator new(size + 2 * kGuard, std::align_val_t{kGuard}))),
      size_(size) {
  for (std::size_t i = 0; i < kGuard; ++i) storage_.get()[i] = data()[size + i] = guard_byte(i);
  poison();
}

void GuardedBytes::Free::operator()(std::byte* storage) const {
  operator delete(storage, std::align_val_t{kGuard});
}

bool GuardedBytes::guards_are_intact() const {
  std::byte changed{};
  for (std::size_t i = 0; i < kGuard; ++i) {
    changed |= (storage_.get()[i] ^ guard_byte(i)) | (data()[size_ + i] ^ guard_byte(i));
  }
  return changed == std::byte{};
}

void GuardedBytes::poison() {
  std::memset(data(), kPoison, size_);
}

std::unique_lock<std::mutex> lock_card() {
  static std::mutex mutex;
  return std::unique_lock(mutex);
}

std::size_t used_bytes() {
  return heap(Memory::device).used;
}

std::size_t free_bytes() {
  return kCapacity - used_bytes();
}

void* allocate(std::size_t bytes, Memory kind) {
  if (bytes > kCapacity - heap(kind).used) return nullptr;
  GuardedBytes allocation(bytes);
  std::byte* const memory = allocation.data();
  heap(kind).allocations.emplace(memory, std::move(allocation));
  heap(kind).used += bytes;
  return memory;
}

void release(void* memory, Memory kind) {
  const auto found = heap(kind).allocations.find(memory);
  if (found == heap(kind).allocations.end())
    throw Fault("released memory that is not allocated as that kind");
  heap(kind).used -= found->second.size();
  heap(kind).allocations.erase(found);
}

bool is_allocated(const void* address, std::size_t bytes, Memory kind) {
  const auto& allocations = heap(kind).allocations;
  const auto found = allocations.lower_bound(address);  // the last that starts at or before it
  return found != allocations.end() && found->second.contains(address, bytes);
}

void require_device_memory(const void* address, std::size_t bytes, const char* what) {
  if (!is_allocated(address, bytes, Memory::device)) throw Fault(what + std::string(" is not device memory"));
}

bool guards_are_intact() {
  return std::ranges::all_of(heap(Memory::device).allocations,
                             [](const auto& entry) { return entry.second.guards_are_intact(); });
}

bool overlap(const void* first, std::size_t first_bytes, const void* second, std::size_t second_bytes) {
  const auto a = reinterpret_cast<std::uintptr_t>(first);
  const auto b = reinterpret_cast<std::uintptr_t>(second);
  return a < b + second_bytes && b < a + first_bytes;
}

}  // namespace carl::emulator
