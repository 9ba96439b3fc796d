// Files that are mapped into memory, and checked block by block as they are first used.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernels/error.h"
#include "kernels/view.h"

namespace carl {

/// The CRC-32 of zlib and gzip. `before` is that of the bytes that came before these.
std::uint32_t checksum(std::span<const std::byte> bytes, std::uint32_t before = 0);

struct DamagedBlock : InputError {
  using InputError::InputError;
};

/// A shared mapping reads only what is used, and the file must not be changed in place while it lasts.
/// A copy is read at once, and no later change reaches it.
enum class Mapping { shared, copy };

/// Threads may share one. It outlasts the file's name.
class MappedFile {
 public:
  static constexpr Index kBlockBytes = 1 << 14;

  /// Throws InputError if it cannot be read.
  explicit MappedFile(const std::filesystem::path& path, Mapping mapping = Mapping::shared);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] Index size() const { return std::ssize(bytes_); }
  [[nodiscard]] Index blocks() const { return divide_up(size(), kBlockBytes); }
  [[nodiscard]] std::span<const std::byte> unchecked_bytes() const { return bytes_; }
  [[nodiscard]] std::span<const std::byte> unchecked_block(Index block) const;

  /// From now on, a block that is used must have its checksum in `sums`. The error for one that has not
  /// starts with `verdict`. Without this call, nothing is checked.
  void expect(std::span<const std::uint32_t> sums, std::string verdict);

  /// These throw DamagedBlock.
  void check(const void* first, Index bytes) const {
    if (unchecked_.load(std::memory_order_relaxed) > 0) check_blocks(first, bytes);
  }
  void check_all() const { check(bytes_.data(), size()); }

  /// Takes a shared mapping's pages out of the process's resident memory. They stay in the system's cache.
  void release_pages() const;

 private:
  void check_blocks(const void* first, Index bytes) const;

  std::filesystem::path path_;
  std::span<const std::byte> bytes_;
  std::vector<std::uint32_t> sums_;
  std::string verdict_;
  mutable std::vector<std::atomic<bool>> is_checked_;  ///< by block
  mutable std::atomic<Index> unchecked_ = 0;
};

/// Values that no longer change, in memory or in a MappedFile. Copies share them.
template <class T>
class Checked {
 public:
  using value_type = T;

  Checked() = default;
  Checked(std::vector<T> values) {
    const auto held = std::make_shared<const std::vector<T>>(std::move(values));
    values_ = *held;
    owner_ = held;
  }
  /// The file must hold them.
  Checked(const std::shared_ptr<const MappedFile>& file, Index first_byte, Index count)
      : values_(reinterpret_cast<const T*>(file->unchecked_bytes().data() + first_byte), count),
        file_(file.get()),
        owner_(file) {}
  /// The values must outlive the result.
  static Checked borrowing(std::span<const T> values) {
    Checked borrowed;
    borrowed.values_ = values;
    return borrowed;
  }

  [[nodiscard]] Index size() const { return std::ssize(values_); }
  [[nodiscard]] bool empty() const { return values_.empty(); }

  [[nodiscard]] std::span<const T> slice(Index first, Index count) const {
    if (file_ != nullptr) file_->check(values_.data() + first, count * Index{sizeof(T)});
    return values_.subspan(first, count);
  }
  const T& operator[](Index i) const { return slice(i, 1).front(); }
  [[nodiscard]] std::span<const T> all() const { return slice(0, size()); }

  /// Some of the values, which are not checked yet.
  [[nodiscard]] Checked part(Index first, Index count) const {
    Checked some = *this;
    some.values_ = values_.subspan(first, count);
    return some;
  }

  /// Starts to fetch some values that will soon be used.
  void prefetch(Index first, Index count = 1) const {
    constexpr Index kCacheLine = 64;
    const auto* const bytes = reinterpret_cast<const char*>(values_.data() + first);
    for (Index at = 0; at < count * Index{sizeof(T)}; at += kCacheLine) __builtin_prefetch(bytes + at);
  }

 private:
  std::span<const T> values_;
  const MappedFile* file_ = nullptr;
  std::shared_ptr<const void> owner_;
};

/// A whole file as values.
template <class T>
Checked<T> values_in(const std::shared_ptr<const MappedFile>& file) {
  return {file, 0, file->size() / Index{sizeof(T)}};
}

}  // namespace carl
