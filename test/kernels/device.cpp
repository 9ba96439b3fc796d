#include "test/kernels/device.h"

#include <algorithm>

namespace carl::test {
namespace {

constexpr Index kMargin = 256;  // bytes; it keeps the alignment of an allocation
constexpr std::byte kPoison{0xFF};

template <class T>
Table widen(const std::vector<T>& values, Index rows, Index cols) {
  Table table(rows, cols);
  std::ranges::copy(values, table.values.begin());
  return table;
}

}  // namespace

std::byte* Device::place(std::span<const std::byte> bytes, Index margin) {
  std::vector<std::byte> padded(margin + bytes.size() + kMargin, kPoison);
  std::ranges::copy(bytes, padded.begin() + margin);
  allocations_.push_back({Buffer<std::byte>(backend, padded), margin, margin + std::ssize(bytes)});
  return allocations_.back().buffer.data() + margin;
}

template <class T>
T* Device::place(const std::vector<T>& values) {
  return reinterpret_cast<T*>(place(std::as_bytes(std::span(values)), kMargin + shift_ * Index{sizeof(T)}));
}

Output Device::put(const Table& table) {
  return {place(std::vector<float>(table.values.begin(), table.values.end())), table.rows, table.cols};
}

Indices Device::put(const Ids& ids) {
  return {place(ids), std::ssize(ids)};
}

SparseRows Device::put(const Sparse& sparse) {
  return {put(sparse.offsets), put(sparse.columns), put(sparse.values).flat()};
}

double* Device::put_loss() {
  return place(std::vector<double>{0});
}

Matrix<std::int32_t> Device::poisoned_ids(Index rows, Index cols) {
  return {place(Ids(rows * cols, -1)), rows, cols};
}

Span<std::byte> Device::workspace(std::size_t bytes) {
  return {place(std::vector<std::byte>(bytes, kPoison), 0), static_cast<Index>(bytes)};
}

Table Device::get(Input matrix) {
  return widen(download(backend, matrix.flat()), matrix.rows, matrix.cols);
}

Table Device::get(Matrix<std::int32_t> matrix) {
  return widen(download(backend, matrix.flat()), matrix.rows, matrix.cols);
}

Table Device::get(double* loss) {
  return widen(download(backend, Span<double>{loss, 1}), 1, 1);
}

bool Device::margins_intact() const {
  const auto intact = [&](Span<std::byte> margin) {
    return std::ranges::count(download(backend, margin), kPoison) == margin.size;
  };
  return std::ranges::all_of(allocations_, [&](const Allocation& allocation) {
    const Span<std::byte> all = allocation.buffer.span();
    return intact(all.slice(0, allocation.first)) && intact(all.slice(allocation.last, kMargin));
  });
}

}  // namespace carl::test
