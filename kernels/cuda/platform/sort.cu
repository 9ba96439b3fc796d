// A Device's one use of CUB, apart from the rest because it is slow to compile.
#include <cub/device/device_radix_sort.cuh>

#include "kernels/cuda/platform/state.h"

namespace carl::cuda {
namespace {

/// With no storage, only sets `bytes`.
void sort_pairs(const PairSort& pairs, void* storage, std::size_t& bytes, cudaStream_t stream) {
  check(cub::DeviceRadixSort::SortPairs(storage, bytes, pairs.keys, pairs.sorted_keys, pairs.values,
                                        pairs.sorted_values, pairs.count, 0, pairs.bits, stream),
        "a sort");
}

}  // namespace

std::size_t Device::sort_storage_bytes(const PairSort& pairs) const {
  std::size_t bytes = 0;
  sort_pairs(pairs, nullptr, bytes, state_->stream.get());
  return bytes;
}

void Device::sort(const PairSort& pairs, Span<std::byte> storage) {
  auto bytes = static_cast<std::size_t>(storage.size);
  sort_pairs(pairs, storage.data, bytes, state_->stream.get());
}

}  // namespace carl::cuda
