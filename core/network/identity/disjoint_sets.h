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
    while (parents_[member] != parents_[parents_[member]])
      member = parents_[member] = parents_[parents_[member]];
    return parents_[member];
  }
  /// From now until the next join, `root` writes nothing, so threads may call it side by side.
  void flatten() {
    for (int member = 0; member < std::ssize(parents_); ++member) parents_[member] = root(member);
  }
  /// The first one's root becomes that of both.
  void join(int first, int second) { parents_[root(second)] = root(first); }

 private:
  std::vector<int> parents_;
};

}  // namespace carl
