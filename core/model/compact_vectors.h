// A copy of some vectors in an eighth of their size, which a search scans in their place.
#pragma once

#include <span>
#include <vector>

#include "core/io/stored_indexes.h"
#include "core/model/lazy_matrix.h"
#include "kernels/backend.h"

namespace carl {

/// Each vector is scaled to length 1, and the mean of all is taken from it. The rest is rounded to 16 levels,
/// which span its largest value.
class CompactVectors {
 public:
  CompactVectors() = default;
  /// Of `count` rows of the matrix, from `first` on.
  CompactVectors(const LazyMatrix& vectors, Index first, Index count, int threads);

  [[nodiscard]] Index rows() const { return inverse_lengths_.size(); }
  /// Of the vectors themselves; 0 for a zero vector.
  [[nodiscard]] const Checked<float>& inverse_lengths() const { return inverse_lengths_; }

  /// A bound is an estimate of a cosine plus this margin, which its error passes about once in 700
  /// times.
  [[nodiscard]] float margin(Index row) const { return kMarginInLevels * level_sizes_[row]; }

  /// The room that one query's bounds take.
  [[nodiscard]] Index bounds_size() const { return level_sizes_.size(); }
  /// For each of some unit vectors, writes the bounds of its cosines with every row. The back end must be the
  /// CPU's. The work is done on the caller's thread.
  void find_bounds(const Backend& backend, std::span<const std::span<const float>> queries,
                   std::span<float> bounds) const;

  void archive(ArrayArchive& archive) { archive.add_each(mean_, codes_, level_sizes_, inverse_lengths_); }

 private:
  /// Rounding leaves an error whose standard deviation is 1 / sqrt(12) of a level. This is 3 of those.
  static constexpr float kMarginInLevels = 0.87F;

  Checked<float> mean_;
  Checked<std::uint8_t> codes_;  ///< see CodeScan
  Checked<float> level_sizes_;   ///< by row, up to a whole block
  Checked<float> inverse_lengths_;
};

}  // namespace carl
