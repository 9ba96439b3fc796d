// cuBLAS's and CUB's part of a Device, as their manuals describe them.
#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

#include "kernels/cuda/platform/device.h"
#include "test/emulator/half.h"
#include "test/emulator/memory.h"
#include "test/emulator/stream.h"

namespace carl::cuda {
namespace {

using emulator::Fault;
using emulator::require_device_memory;

/// Checks a column-major matrix as cuBLAS does, and then its memory. Returns its extent in bytes.
std::size_t check_matrix(const void* data, Index rows, Index cols, Index leading, bool is_half) {
  if (rows < 1 || cols < 1) throw Fault("gemm: a matrix is empty");
  if (leading < rows) throw Fault("gemm: a leading dimension is smaller than its matrix");
  const std::size_t bytes = ((cols - 1) * leading + rows) * (is_half ? sizeof(Half) : sizeof(float));
  require_device_memory(data, bytes, "gemm: a matrix");
  return bytes;
}

float read(const void* data, Index i, bool is_half) {
  return is_half ? emulator::half_to_float(static_cast<const Half*>(data)[i].bits)
                 : static_cast<const float*>(data)[i];
}

/// op(matrix), rows x cols, as packed column-major floats with the precision that the product sees.
std::vector<float> read_factor(const Gemm& product, const void* data, bool transpose, Index rows, Index cols,
                               Index leading) {
  const bool is_half = product.kind == GemmKind::half || product.kind == GemmKind::half_factors;
  check_matrix(data, transpose ? cols : rows, transpose ? rows : cols, leading, is_half);
  std::vector<float> values(rows * cols);
  for (Index j = 0; j < cols; ++j) {
    for (Index i = 0; i < rows; ++i) {
      const float value = read(data, transpose ? j + i * leading : i + j * leading, is_half);
      values[i + j * rows] = product.kind == GemmKind::tf32 ? emulator::round_mantissa(value) : value;
    }
  }
  return values;
}

void run_gemm(const Gemm& product) {
  const auto lock = emulator::lock_card();
  const Index m = product.m;
  const Index n = product.n;
  const Index k = product.k;
  const bool is_half = product.kind == GemmKind::half;
  const std::vector<float> a = read_factor(product, product.a, product.transpose_a, m, k, product.lda);
  const std::vector<float> b = read_factor(product, product.b, product.transpose_b, k, n, product.ldb);
  const std::size_t bytes = check_matrix(product.c, m, n, product.ldc, is_half);
  if (emulator::overlap(product.c, bytes, product.a, 1) ||
      emulator::overlap(product.c, bytes, product.b, 1)) {
    throw Fault("gemm: the result overlaps a factor");
  }

  // A long sum is split, as cuBLAS splits it. That also keeps the part of A in use in the cache.
  constexpr Index kSplit = 256;
  std::vector<float> sums(m * n);
  std::vector<float> part(m);
  for (Index first = 0; first < k; first += kSplit) {
    for (Index j = 0; j < n; ++j) {
      std::ranges::fill(part, 0.0F);
      for (Index l = first; l < std::min(first + kSplit, k); ++l) {
        const float weight = b[l + j * k];
#pragma omp simd
        for (Index i = 0; i < m; ++i) part[i] += a[i + l * m] * weight;
      }
      for (Index i = 0; i < m; ++i) sums[i + j * m] += part[i];
    }
  }
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < m; ++i) {
      const Index place = i + j * product.ldc;
      const float value =
          sums[i + j * m] + (product.beta != 0 ? product.beta * read(product.c, place, is_half) : 0);
      if (is_half) {
        static_cast<Half*>(product.c)[place] = {emulator::float_to_half(value)};
      } else {
        static_cast<float*>(product.c)[place] = value;
      }
    }
  }
}

std::size_t storage_bytes(const PairSort& pairs) {
  return 256 + pairs.count * (sizeof(*pairs.keys) + sizeof(*pairs.values));
}

void run_sort(const PairSort& pairs, Span<std::byte> storage) {
  ++emulator::counts().sorts;
  const auto lock = emulator::lock_card();
  if (pairs.bits < 1 || pairs.bits > 32) throw Fault("sort: the range of bits is invalid");
  if (static_cast<std::size_t>(storage.size) < storage_bytes(pairs)) throw Fault("sort: too little storage");
  require_device_memory(storage.data, storage.size, "sort: the storage");
  const auto check_arrays = [&](const auto* in, const auto* out) {
    const std::size_t bytes = pairs.count * sizeof(*in);
    require_device_memory(in, bytes, "sort: an input");
    require_device_memory(out, bytes, "sort: an output");
    if (emulator::overlap(in, bytes, out, bytes)) throw Fault("sort: an output overlaps its input");
  };
  check_arrays(pairs.keys, pairs.sorted_keys);
  check_arrays(pairs.values, pairs.sorted_values);

  const std::uint32_t mask = ~std::uint32_t{0} >> (32 - pairs.bits);
  std::vector<int> order(pairs.count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int i) { return std::pair(pairs.keys[i] & mask, i); });
  for (int i = 0; i < pairs.count; ++i) {
    pairs.sorted_keys[i] = pairs.keys[order[i]];
    std::memcpy(pairs.sorted_values + i, pairs.values + order[i], sizeof(*pairs.values));
  }
}

}  // namespace

void Device::gemm(const Gemm& product) {
  emulator::submit("gemm", {product.m, product.n, product.k}, [=] { run_gemm(product); });
}

std::size_t Device::sort_storage_bytes(const PairSort& pairs) const {
  return storage_bytes(pairs);
}

void Device::sort(const PairSort& pairs, Span<std::byte> storage) {
  emulator::submit("sort", {pairs.count, pairs.bits}, [=] { run_sort(pairs, storage); });
}

}  // namespace carl::cuda
