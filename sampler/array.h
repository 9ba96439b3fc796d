#pragma once

#include <memory>
#include <span>
#include <vector>

namespace carl {

/// Values that no longer change, in the process's own memory or in a mapped file. Copies share them.
template <class T>
class Array {
 public:
  Array() = default;
  Array(std::vector<T> values) {
    const auto held = std::make_shared<const std::vector<T>>(std::move(values));
    values_ = *held;
    owner_ = held;
  }
  Array(std::span<const T> values, std::shared_ptr<const void> owner)
      : values_(values), owner_(std::move(owner)) {}

  [[nodiscard]] const T* data() const { return values_.data(); }
  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] bool empty() const { return values_.empty(); }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size(); }
  const T& operator[](std::size_t i) const { return values_[i]; }

 private:
  std::span<const T> values_;
  std::shared_ptr<const void> owner_;
};

}  // namespace carl
