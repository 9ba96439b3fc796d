#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace carl {

/// Numbers the distinct ids of a batch 0, 1, 2... as they appear. It is a hash table that grows with the
/// batch, so it stays in cache however large the graph or the vocabulary is.
class Renumbering {
 public:
  void clear() {
    ids_.clear();
    std::ranges::fill(cells_, Cell{});
  }

  std::int32_t number(std::int32_t id) {
    Cell* cell = find(id);
    if (cell->id == id) return cell->number;
    *cell = {id, static_cast<std::int32_t>(ids_.size())};
    ids_.push_back(id);
    if (2 * ids_.size() > cells_.size()) grow();
    return static_cast<std::int32_t>(ids_.size()) - 1;
  }

  [[nodiscard]] const std::vector<std::int32_t>& ids() const { return ids_; }

 private:
  struct Cell {
    std::int32_t id = -1;
    std::int32_t number = 0;
  };

  Cell* find(std::int32_t id) {
    std::size_t at = static_cast<std::uint32_t>(id) * 0x9E3779B1U >> (32 - bits_);  // Fibonacci hashing
    while (cells_[at].id != id && cells_[at].id != -1) at = (at + 1) & (cells_.size() - 1);
    return &cells_[at];
  }
  void grow() {
    cells_.assign(std::size_t{1} << ++bits_, Cell{});
    for (std::int32_t i = 0; i < std::ssize(ids_); ++i) *find(ids_[i]) = {ids_[i], i};
  }

  int bits_ = 8;
  std::vector<Cell> cells_ = std::vector<Cell>(std::size_t{1} << bits_);
  std::vector<std::int32_t> ids_;
};

}  // namespace carl
