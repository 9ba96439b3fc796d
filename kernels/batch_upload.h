// Moves all the arrays of a batch to the device in one transfer.
#pragma once

#include <cstring>
#include <functional>
#include <vector>

#include "kernels/buffer.h"

namespace carl {

/// An array that the host fills and the device reads.
template <class T>
struct Staged {
  std::vector<T> host;
  Span<const T> device;  ///< valid once its upload is sent, and while `host` stays as it is
};

struct StagedSparse {
  Staged<std::int32_t> offsets;
  Staged<std::int32_t> columns;
  Staged<float> values;

  void clear() {
    offsets.host.assign(1, 0);
    columns.host.clear();
    values.host.clear();
  }
  void add(std::int32_t column, float value) {
    columns.host.push_back(column);
    values.host.push_back(value);
  }
  void end_row() { offsets.host.push_back(static_cast<std::int32_t>(columns.host.size())); }
  [[nodiscard]] SparseRows device() const { return {offsets.device, columns.device, values.device}; }
};

/// Any thread may add and seal; the thread that drives the back end sends.
class BatchUpload {
 public:
  explicit BatchUpload(Backend& backend) : pinned_(backend, 0, 1, Memory::pinned), device_(backend) {}

  /// The bytes that arrays of these lengths take together, if their values are floats or 32-bit integers.
  static Index bytes_for(std::initializer_list<Index> lengths) {
    Index bytes = 0;
    for (const Index length : lengths) bytes += round_up(float_bytes(length), kAlignment);
    return bytes;
  }
  /// Afterwards no upload of up to this size allocates. The CPU needs no room, as it reads the arrays in
  /// place.
  void reserve(Index bytes) {
    if (backend().is_host()) return;
    pinned_.reserve(bytes);
    device_.reserve(bytes);
  }

  template <class T>
  void add(Staged<T>& array) {
    if (backend().is_host()) {
      array.device = {array.host.data(), std::ssize(array.host)};
      return;
    }
    copies_.emplace_back([this, &array, offset = bytes_] {
      std::ranges::copy(std::as_bytes(std::span(array.host)), pinned_.data() + offset);
      array.device = {reinterpret_cast<const T*>(device_.data() + offset), std::ssize(array.host)};
    });
    bytes_ += round_up(std::ssize(array.host) * Index{sizeof(T)}, kAlignment);
  }
  void add(StagedSparse& sparse) {
    add(sparse.offsets);
    add(sparse.columns);
    add(sparse.values);
  }

  /// Copies what was added into pinned memory. The device must have finished with the previous contents.
  void seal() {
    pinned_.resize(bytes_);
    device_.resize(bytes_);
    for (const auto& copy : copies_) copy();
    copies_.clear();
    bytes_ = 0;
  }
  [[nodiscard]] Backend& backend() const { return device_.backend(); }
  void send() { backend().upload_ahead(device_.data(), pinned_.data(), device_.span().size); }

  /// For work outside the training loop: waits for the device, then adds, seals and sends.
  template <class... Arrays>
  void deliver(Arrays&... arrays) {
    device_.backend().wait(device_.backend().mark());
    (add(arrays), ...);
    seal();
    send();
  }

 private:
  static constexpr Index kAlignment = 64;

  Buffer<std::byte> pinned_;
  Buffer<std::byte> device_;
  std::vector<std::function<void()>> copies_;
  Index bytes_ = 0;
};

/// Keeps the host one step ahead of the device and no more: the device always has work queued, and the
/// upload of the step before the last is free for reuse.
class Pacer {
 public:
  explicit Pacer(Backend& backend) : backend_(&backend) {}

  void step_queued() {
    backend_->wait(previous_);
    previous_ = backend_->mark();
  }

 private:
  Backend* backend_;
  Backend::Mark previous_{};
};

}  // namespace carl
