#pragma once

#include <tsl/robin_map.h>

#include <deque>
#include <optional>
#include <vector>

namespace carl {

/// Distinct values under the numbers 0, 1, 2... A reference to a value lasts while others are added.
template <class Value, class Hash = std::hash<Value>>
class Dictionary {
 public:
  Dictionary() = default;
  explicit Dictionary(std::deque<Value> distinct) : values_(std::move(distinct)) {}
  Dictionary(const Dictionary&) = delete;
  Dictionary& operator=(const Dictionary&) = delete;
  Dictionary(Dictionary&&) noexcept = default;
  Dictionary& operator=(Dictionary&&) noexcept = default;
  ~Dictionary() = default;

  [[nodiscard]] int size() const { return static_cast<int>(values_.size()); }
  const Value& operator[](int number) const { return values_[number]; }
  [[nodiscard]] const std::deque<Value>& values() const { return values_; }

  std::optional<int> find(const Value& value) {
    if (numbers_.empty()) numbers_.reserve(values_.size());
    for (auto next = static_cast<int>(numbers_.size()); next < size(); ++next)
      numbers_.emplace(&values_[next], next);
    const auto found = numbers_.find(&value);
    return found == numbers_.end() ? std::nullopt : std::optional(found->second);
  }

  /// Adds the value if it is new.
  int number(Value value) {
    if (const std::optional<int> found = find(value)) return *found;
    values_.push_back(std::move(value));
    return size() - 1;
  }

  /// Keeps the marked values, and returns the new number of each old one, or -1.
  std::vector<int> keep(const std::vector<bool>& marked) {
    numbers_ = {};
    std::vector<int> numbers(values_.size(), -1);
    int count = 0;
    for (int old = 0; old < size(); ++old) {
      if (!marked[old]) continue;
      if (count != old) values_[count] = std::move(values_[old]);
      numbers[old] = count++;
    }
    values_.resize(count);
    return numbers;
  }

 private:
  struct HashOfValue {
    std::size_t operator()(const Value* value) const { return Hash()(*value); }
  };
  struct SameValue {
    bool operator()(const Value* a, const Value* b) const { return *a == *b; }
  };

  std::deque<Value> values_;
  /// Catches up with `values_` when a value is looked for, which many uses never do.
  tsl::robin_map<const Value*, int, HashOfValue, SameValue, std::allocator<std::pair<const Value*, int>>,
                 /*StoreHash=*/true>
      numbers_;
};

}  // namespace carl
