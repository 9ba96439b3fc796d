#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace carl {

/// Sorts the values and keeps each once. Returns how many were dropped.
template <class T>
std::ptrdiff_t sort_distinct(std::vector<T>& values) {
  std::ranges::sort(values);
  const auto repeats = std::ranges::unique(values);
  const std::ptrdiff_t dropped = std::ssize(repeats);
  values.erase(repeats.begin(), repeats.end());
  return dropped;
}

}  // namespace carl
