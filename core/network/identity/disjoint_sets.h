#pragma once

#include <numeric>
#include <vector>

namespace carl {

/// Numbers from 0, each in one set. A set is known by its root.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  int root(int member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }
  /// The first one's root becomes that of both.
  void join(int first, int second) { parents_[root(second)] = root(first); }

 private:
  std::vector<int> parents_;
};

}  // namespace carl
