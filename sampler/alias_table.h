// Walker's alias method: a draw from fixed weights in constant time.
#pragma once

#include <span>
#include <vector>

#include "kernels/random.h"
#include "sampler/array_file.h"

namespace carl {

struct AliasCell {
  float keep = 1;  ///< the chance of this cell's own index
  std::int32_t other = 0;
};

/// Fills one cell a weight. Weights are finite, not negative and not all zero; a zero is never drawn.
void fill_alias_cells(std::span<const float> weights, std::span<AliasCell> cells);

/// The second half of a draw, whose first half chose cell i uniformly.
inline std::int32_t keep_or_pass(std::span<const AliasCell> cells, std::int32_t i, Random& random) {
  const AliasCell cell = cells[i];
  return random.uniform() < cell.keep ? i : cell.other;
}

class AliasTable {
 public:
  AliasTable() = default;
  /// Empty if no weight is positive.
  explicit AliasTable(std::span<const float> weights);
  explicit AliasTable(ArrayReader& file) : cells_(file.take<AliasCell>()) {}
  void save(ArrayWriter& file) const { file.add(cells_); }
  /// Draws i in proportion to counts[i]^power, and never a count of zero.
  static AliasTable from_counts(std::span<const std::int64_t> counts, double power);

  [[nodiscard]] bool empty() const { return cells_.empty(); }
  std::int32_t draw(Random& random) const {
    return keep_or_pass(
        cells_, static_cast<std::int32_t>(random.below(static_cast<std::uint32_t>(cells_.size()))), random);
  }

 private:
  Array<AliasCell> cells_;
};

}  // namespace carl
