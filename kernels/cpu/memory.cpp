#include "kernels/cpu/memory.h"

#include <algorithm>
#include <new>

#include "kernels/huge_pages.h"

namespace carl::cpu {

void* allocate(std::size_t bytes) {
  const bool huge = bytes >= kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? kHugePage : 256, std::max<std::size_t>(bytes, 1)) != 0) {
    throw std::bad_alloc();
  }
  ask_for_huge_pages(memory, bytes);
  return memory;
}

void* Pool::block(std::size_t number, std::size_t bytes) {
  if (number >= blocks_.size()) blocks_.resize(number + 1);
  Block& block = blocks_[number];
  if (bytes > block.bytes || !block.memory) {
    const std::size_t wanted = bytes + bytes / 8;  // so that batches of similar sizes soon stop allocating
    block = {};
    block.memory.reset(allocate(wanted));
    block.bytes = wanted;
  }
  return block.memory.get();
}

}  // namespace carl::cpu
