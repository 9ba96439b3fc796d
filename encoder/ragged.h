#pragma once

#include <span>
#include <vector>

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
};

using TokenLists = Ragged<std::int32_t>;

}  // namespace carl
