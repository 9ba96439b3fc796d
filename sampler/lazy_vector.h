#pragma once

#include <algorithm>
#include <initializer_list>
#include <tuple>
#include <vector>

#include "kernels/view.h"
#include "sampler/lazy.h"

namespace carl {

/// A vector whose values may still lie in a file, so that a search reads only the little that it uses of a
/// model. Through a constant one, an index reads one page of values, and any other access reads them all. A
/// change first makes the values its own.
template <class T>
class LazyVector {
 public:
  using value_type = T;
  static constexpr Index kPageSize = 16;
  /// Gives the values from the start of a page up to `end`, which is the start of another or the size.
  using Read = std::function<std::vector<T>(Index begin, Index end)>;

  LazyVector() = default;
  LazyVector(std::vector<T> values) : own_(std::move(values)) {}
  LazyVector(std::initializer_list<T> values) : own_(values) {}
  static LazyVector in_file(Index size, Read read) {
    LazyVector lazy;
    lazy.file_ = std::make_shared<const InFile>(size, std::move(read));
    return lazy;
  }

  [[nodiscard]] std::size_t size() const { return file_ ? file_->size : own_.size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }

  const T& operator[](std::size_t i) const { return file_ ? file_->at(i) : own_[i]; }
  [[nodiscard]] const T& front() const { return (*this)[0]; }
  [[nodiscard]] const T& back() const { return (*this)[size() - 1]; }

  [[nodiscard]] const std::vector<T>& all() const { return file_ ? *file_->all : own_; }
  operator const std::vector<T>&() const { return all(); }
  [[nodiscard]] const T* data() const { return all().data(); }
  [[nodiscard]] auto begin() const { return all().begin(); }
  [[nodiscard]] auto end() const { return all().end(); }
  friend bool operator==(const LazyVector& a, const LazyVector& b) { return a.all() == b.all(); }

  std::vector<T>& own() {
    if (file_) {
      own_ = file_->all.copy();
      file_.reset();
    }
    return own_;
  }
  T& operator[](std::size_t i) { return own()[i]; }
  T& back() { return own().back(); }
  T* data() { return own().data(); }
  auto begin() { return own().begin(); }
  auto end() { return own().end(); }
  void push_back(T value) { own().push_back(std::move(value)); }
  template <class... Arguments>
  T& emplace_back(Arguments&&... arguments) {
    return own().emplace_back(std::forward<Arguments>(arguments)...);
  }
  void reserve(std::size_t count) { own().reserve(count); }
  void resize(std::size_t count) { own().resize(count); }
  void clear() { *this = LazyVector(); }

 private:
  struct InFile {
    using Page = std::vector<T>;
    /// Threads that need one page at once may each read it. The first to finish keeps its copy.
    struct Slot {
      Slot() = default;
      Slot(const Slot&) = delete;
      Slot& operator=(const Slot&) = delete;
      ~Slot() { delete page; }
      mutable std::atomic<const Page*> page = nullptr;
    };

    InFile(Index count, Read reader)
        : size(count),
          read(std::move(reader)),
          all([this] { return read(0, size); }),
          slots([count] { return std::make_unique<std::vector<Slot>>(divide_up(count, kPageSize)); }) {}

    [[nodiscard]] const T& at(Index i) const {
      if (const std::vector<T>* const whole = all.if_made()) return (*whole)[i];
      std::atomic<const Page*>& kept = (**slots)[i / kPageSize].page;
      if (kept == nullptr) {
        const Index begin = i - i % kPageSize;
        auto page = std::make_unique<Page>(read(begin, std::min(begin + kPageSize, size)));
        const Page* none = nullptr;
        if (kept.compare_exchange_strong(none, page.get())) std::ignore = page.release();
      }
      return (*kept)[i % kPageSize];
    }

    Index size;
    Read read;
    Lazy<std::vector<T>> all;
    Lazy<std::unique_ptr<std::vector<Slot>>> slots;
  };

  std::vector<T> own_;
  std::shared_ptr<const InFile> file_;
};

}  // namespace carl
