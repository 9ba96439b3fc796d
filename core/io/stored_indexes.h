// Indexes that a folder may hold ready to use, and that are otherwise made when they are first needed.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <type_traits>
#include <vector>

#include "core/io/mapped_file.h"
#include "core/io/output_file.h"
#include "sampler/lazy.h"
#include "sampler/ragged.h"

namespace carl {

/// By their paths within a folder.
using MappedFiles = std::map<std::string, std::shared_ptr<const MappedFile>>;

/// Writes arrays to a file one after another, or maps them from it in the same order. Each follows 64 bytes
/// that start with its size in bytes, and is padded to a multiple of 64. Their values must have no padding.
class ArrayArchive {
 public:
  explicit ArrayArchive(OutputFile& file) : output_(&file) {}
  explicit ArrayArchive(std::shared_ptr<const MappedFile> file) : input_(std::move(file)) {}

  template <class T>
  void add(Checked<T>& values) {
    if (output_ != nullptr) return write(std::as_bytes(values.all()));
    const auto [first, bytes] = next_array();
    values = Checked<T>(input_, first, bytes / Index{sizeof(T)});
  }

  template <class T>
    requires std::is_arithmetic_v<T>
  void add(T& value) {
    Checked<T> one(std::vector{value});
    add(one);
    value = one[0];
  }

  /// For what has a method that adds its members.
  template <class T>
    requires requires(T& value, ArrayArchive& archive) { value.archive(archive); }
  void add(T& value) {
    value.archive(*this);
  }

  template <class T>
  void add(std::vector<T>& values) {
    std::size_t count = values.size();
    add(count);
    values.resize(count);
    for (T& value : values) add(value);
  }

  template <class... Values>
  void add_each(Values&... values) {
    (add(values), ...);
  }

 private:
  void write(std::span<const std::byte> bytes);
  /// Its first byte, and how many it has.
  std::pair<Index, Index> next_array();

  OutputFile* output_ = nullptr;
  std::shared_ptr<const MappedFile> input_;
  Index position_ = 0;
};

/// The indexes of one model.
class StoredIndexes {
 public:
  /// A release that lays the indexes out otherwise, or that would fill them otherwise, takes the next number.
  /// It then makes an older model's indexes as they are needed.
  static constexpr const char* kFolder = "state/indexes-1/";

  explicit StoredIndexes(MappedFiles files = {}) : files_(std::move(files)) {}

  [[nodiscard]] const MappedFiles& files() const { return files_; }

  /// The index from the file of this name or, if there is none, from `make`.
  template <class Make, class Made = std::invoke_result_t<Make>>
  Lazy<Made> add(const std::string& name, const Make& make) {
    const std::string path = kFolder + name;
    writers_[path] = [make](ArrayArchive& archive) {
      Made made = make();
      archive.add(made);
    };
    if (!files_.contains(path)) return Lazy<Made>(make);
    return Lazy<Made>([file = files_.at(path)] {
      Made stored;
      ArrayArchive(file).add(stored);
      return stored;
    });
  }

  /// Jobs that each make one index, and write it within the folder.
  [[nodiscard]] std::vector<std::function<void()>> writers(const std::filesystem::path& folder) const;

 private:
  MappedFiles files_;
  std::map<std::string, std::function<void(ArrayArchive&)>> writers_;
};

/// Lists of any length, stored end to end.
template <class T>
struct CheckedLists {
  CheckedLists() = default;
  CheckedLists(Ragged<T> lists) : offsets(std::move(lists.offsets)), values(std::move(lists.values)) {}

  [[nodiscard]] Index size() const { return offsets.size() - 1; }
  std::span<const T> operator[](Index i) const {
    const std::span<const Index> ends = offsets.slice(i, 2);
    return values.slice(ends[0], ends[1] - ends[0]);
  }
  void archive(ArrayArchive& archive) { archive.add_each(offsets, values); }

  Checked<Index> offsets;
  Checked<T> values;
};

inline std::string_view text_in(const CheckedLists<char>& texts, Index number) {
  const std::span<const char> letters = texts[number];
  return {letters.data(), letters.size()};
}

}  // namespace carl
