// The owners of memory on a back end, with explicit transfers.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "kernels/backend.h"
#include "kernels/huge_pages.h"

namespace carl {

template <class T>
std::vector<std::remove_const_t<T>> download(Backend& backend, Span<T> values) {
  auto host = huge_vector<std::remove_const_t<T>>(values.size, backend.host_threads());
  backend.download(host.data(), values.data, host.size() * sizeof(T));
  return host;
}

template <class T>
void zero(Backend& backend, Span<T> values) {
  backend.zero(values.data, values.size * sizeof(T));
}

/// A move-only matrix (or, with one column, an array). It must not outlive its back end.
template <class T>
class Buffer {
 public:
  explicit Buffer(Backend& backend, Index rows = 0, Index cols = 1, Memory kind = Memory::device)
      : memory_(nullptr, Release{&backend, kind}) {
    resize(rows, cols);
  }
  /// A device copy of `host`.
  Buffer(Backend& backend, std::span<const T> host, Index cols = 1) : Buffer(backend) { upload(host, cols); }

  /// The contents are undefined afterwards. Memory only grows, by enough that batches of slightly
  /// different sizes soon stop allocating.
  Matrix<T> resize(Index rows, Index cols = 1) {
    const Index count = rows * cols;
    if (count > capacity_) reserve(count + (capacity_ > 0 ? count / 8 : 0));
    rows_ = rows;
    cols_ = cols;
    return matrix();
  }
  /// Makes room for exactly so many values, unless it has that much. A buffer that grows is left empty.
  void reserve(Index count) {
    if (count <= capacity_) return;
    memory_.reset();
    capacity_ = rows_ = 0;
    memory_.reset(static_cast<T*>(backend().allocate(count * sizeof(T), memory_.get_deleter().kind)));
    capacity_ = count;
  }
  void upload(std::span<const T> host, Index cols = 1) {
    resize(std::ssize(host) / std::max<Index>(cols, 1), cols);
    backend().upload(data(), host.data(), host.size_bytes());
  }
  [[nodiscard]] std::vector<T> download() const { return carl::download(backend(), span()); }
  void zero() { carl::zero(backend(), span()); }

  [[nodiscard]] T* data() const { return memory_.get(); }
  [[nodiscard]] Span<T> span() const { return matrix().flat(); }
  [[nodiscard]] Matrix<T> matrix() const { return {data(), rows_, cols_}; }
  [[nodiscard]] Backend& backend() const { return *memory_.get_deleter().backend; }

 private:
  struct Release {
    Backend* backend;
    Memory kind;
    void operator()(T* memory) const noexcept { backend->release(memory, kind); }
  };

  std::unique_ptr<T, Release> memory_;
  Index rows_ = 0;
  Index cols_ = 1;
  Index capacity_ = 0;
};

/// Holds the back end's scratch memory for one stage of work, and frees it at the end.
class ReservedScratch {
 public:
  ReservedScratch(Backend& backend, const ScratchNeed& need) : backend_(&backend) {
    backend.size_scratch(need);
  }

 private:
  struct Free {
    void operator()(Backend* backend) const noexcept { backend->size_scratch({}); }
  };

  std::unique_ptr<Backend, Free> backend_;
};

}  // namespace carl
