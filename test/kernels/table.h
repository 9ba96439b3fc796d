// Host-side arrays for the reference, and seeded random ones.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "kernels/random.h"
#include "kernels/view.h"

namespace carl::test {

using Ids = std::vector<std::int32_t>;

/// A row-major matrix of doubles.
struct Table {
  explicit Table(Index row_count = 0, Index col_count = 1, double value = 0)
      : rows(row_count), cols(col_count), values(rows * cols, value) {}

  double& operator()(Index i, Index j = 0) { return values[i * cols + j]; }
  double operator()(Index i, Index j = 0) const { return values[i * cols + j]; }

  Index rows;
  Index cols;
  std::vector<double> values;
};

/// The host's SparseRows.
struct Sparse {
  Ids offsets{0};
  Ids columns;
  Table values;

  [[nodiscard]] Index rows() const { return std::ssize(offsets) - 1; }
};

inline Ids offsets_of(const Ids& lengths) {
  Ids offsets(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), offsets.begin() + 1);
  return offsets;
}

/// Random inputs. Every value is exactly a float, so a back end and the reference start from the same
/// numbers.
class Draw {
 public:
  explicit Draw(std::uint64_t seed) : random_(RandomKey{seed}) {}

  /// In [low, high].
  std::int32_t between(Index low, Index high) {
    return static_cast<std::int32_t>(low + random_.below(static_cast<std::uint32_t>(high - low + 1)));
  }
  Table table(Index rows, Index cols, double low, double high) {
    Table table(rows, cols);
    for (double& value : table.values) value = static_cast<float>(low + (high - low) * random_.uniform());
    return table;
  }
  Table table(Index rows, Index cols, double bound = 1) { return table(rows, cols, -bound, bound); }

  /// Below `bound`, with the low ids far more frequent, as words and nodes are.
  Ids ids(Index count, Index bound) {
    Ids ids(count);
    for (std::int32_t& id : ids) id = between(0, between(0, bound - 1));
    return ids;
  }
  /// Below `bound`, in any order.
  Ids distinct_ids(Index count, Index bound) {
    Ids ids(bound);
    std::iota(ids.begin(), ids.end(), 0);
    for (Index i = 0; i < count; ++i) std::swap(ids[i], ids[between(i, bound - 1)]);
    ids.resize(count);
    return ids;
  }
  Ids lengths(Index count, Index shortest, Index longest) {
    Ids lengths(count);
    for (std::int32_t& length : lengths) length = between(shortest, longest);
    return lengths;
  }
  /// Rows of 0 to `longest` entries, in which a column may repeat.
  Sparse sparse(Index rows, Index cols, Index longest) {
    const Ids offsets = offsets_of(lengths(rows, 0, longest));
    return {offsets, ids(offsets.back(), cols), table(offsets.back(), 1)};
  }

 private:
  Random random_;
};

}  // namespace carl::test
