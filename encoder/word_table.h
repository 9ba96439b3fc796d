#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "encoder/ragged.h"

namespace carl {

/// Numbers distinct words 0, 1, 2... It is looked up once a token, so it is flat: a node-based map of a large
/// vocabulary spends most of the reading time on cache misses.
class WordTable {
 public:
  static constexpr std::int32_t kAbsent = -1;

  [[nodiscard]] std::int32_t find(std::u16string_view word) const {
    const std::uint32_t hash = hash_of(word);
    for (std::size_t at = hash;; ++at) {
      const Cell& cell = cells_[at & (cells_.size() - 1)];
      if (cell.number == kAbsent) return kAbsent;
      if (cell.hash == hash && std::ranges::equal(letters_[cell.number], word)) return cell.number;
    }
  }

  /// The word must be absent.
  std::int32_t add(std::u16string_view word) {
    const auto number = static_cast<std::int32_t>(letters_.size());
    letters_.add(word);
    if (2 * letters_.size() > std::ssize(cells_)) {
      std::vector<Cell> old(2 * cells_.size());
      old.swap(cells_);
      for (const Cell& cell : old) {
        if (cell.number != kAbsent) place(cell);
      }
    }
    place({hash_of(word), number});
    return number;
  }

 private:
  struct Cell {
    std::uint32_t hash = 0;
    std::int32_t number = kAbsent;
  };

  static std::uint32_t hash_of(std::u16string_view word) {
    return static_cast<std::uint32_t>(std::hash<std::u16string_view>{}(word));
  }
  void place(const Cell& cell) {
    std::size_t at = cell.hash;
    while (cells_[at & (cells_.size() - 1)].number != kAbsent) ++at;
    cells_[at & (cells_.size() - 1)] = cell;
  }

  std::vector<Cell> cells_ = std::vector<Cell>(1024);
  Ragged<char16_t> letters_;
};

}  // namespace carl
