// A file of arrays that one process writes and others of the same build map, and read in the same order. It
// lasts for one run, and is no stored format.
#pragma once

#include <cstdio>
#include <string>

#include "sampler/array.h"

namespace carl {

/// Every method throws std::system_error if the file cannot be written.
class ArrayWriter {
 public:
  explicit ArrayWriter(std::string path);

  template <class Values>
  void add(const Values& values) {
    add_bytes(std::as_bytes(std::span(values)));
  }
  template <class T>
    requires std::is_trivially_copyable_v<T>
  void add_one(const T& value) {
    add(std::span(&value, 1));
  }
  void close();

 private:
  void add_bytes(std::span<const std::byte> bytes);
  void check(bool ok) const;

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

class ArrayReader {
 public:
  /// Throws std::system_error.
  explicit ArrayReader(const std::string& path);

  /// The array keeps the file mapped.
  template <class T>
  Array<T> take() {
    const std::span<const std::byte> bytes = take_bytes();
    return {{reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)}, mapping_};
  }
  /// A vector or a string.
  template <class Values>
  Values take_copy() {
    const auto values = take<typename Values::value_type>();
    return {values.begin(), values.end()};
  }
  template <class T>
  T take_one() {
    return take<T>()[0];
  }

 private:
  std::span<const std::byte> take_bytes();

  std::shared_ptr<const void> mapping_;
  std::span<const std::byte> rest_;
};

}  // namespace carl
