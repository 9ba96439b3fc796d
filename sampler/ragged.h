#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "kernels/huge_pages.h"
#include "kernels/view.h"

namespace carl {

/// Lists of any length, stored end to end.
template <class T>
struct Ragged {
  std::vector<Index> offsets{0};
  std::vector<T> values;

  [[nodiscard]] Index size() const { return std::ssize(offsets) - 1; }
  std::span<const T> operator[](Index i) const {
    return {values.data() + offsets[i], values.data() + offsets[i + 1]};
  }
  void clear() {
    offsets.assign(1, 0);
    values.clear();
  }
  /// Ends the list that has been pushed onto `values`.
  void end_list() { offsets.push_back(std::ssize(values)); }
  void add(std::span<const T> list) {
    values.insert(values.end(), list.begin(), list.end());
    end_list();
  }
  /// Adds all lists of the pieces. The threads help where `values` has been reserved.
  void add_all(std::span<const Ragged> pieces, int threads) {
    std::size_t count = 0;
    for (const Ragged& piece : pieces) count += piece.values.size();
    take_pages(values, count, threads);
    for (const Ragged& piece : pieces) {
      for (Index i = 0; i < piece.size(); ++i) add(piece[i]);
    }
  }
};

/// For each key below `count`, the values of the items that have it, in the items' order.
template <class Items, class Key, class Value>
auto grouped(Index count, Items&& items, const Key& key, const Value& value) {
  Ragged<std::remove_cvref_t<decltype(std::invoke(value, *items.begin()))>> lists{
      std::vector<Index>(count + 1)};
  for (const auto& item : items) ++lists.offsets[std::invoke(key, item) + Index{1}];
  std::partial_sum(lists.offsets.begin(), lists.offsets.end(), lists.offsets.begin());
  reserve_huge(lists.values, lists.offsets.back());
  lists.values.resize(lists.offsets.back());
  std::vector<Index> next = lists.offsets;
  for (const auto& item : items) lists.values[next[std::invoke(key, item)]++] = std::invoke(value, item);
  return lists;
}

/// The most values that any `count` of the lists hold together.
template <class Lists>
Index most_values(const Lists& lists, Index count) {
  if (count >= lists.size()) return std::ssize(lists.values);
  std::vector<Index> lengths(lists.size());
  for (Index i = 0; i < lists.size(); ++i) lengths[i] = std::ssize(lists[i]);
  std::ranges::nth_element(lengths, lengths.begin() + count, std::greater{});
  return std::reduce(lengths.begin(), lengths.begin() + count);
}

using TokenLists = Ragged<std::int32_t>;

}  // namespace carl
