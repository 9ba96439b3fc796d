// One vector's cosines with the nodes of a type. A scan of their compact copy bounds them all, and only the
// few that matter are then worked out exactly.
#pragma once

#include <functional>
#include <memory>

#include "core/model/compact_vectors.h"
#include "core/ranking/row_scores.h"
#include "core/ranking/top_k.h"

namespace carl {

/// The vectors of one type, and their compact copy.
struct VectorTable {
  const LazyMatrix* vectors = nullptr;
  Index first = 0;  ///< its first row in `vectors`
  const CompactVectors* compact = nullptr;

  bool operator==(const VectorTable&) const = default;
};

class ScannedCosines {
 public:
  struct Request {
    VectorTable table;  ///< with no compact copy, it gives an empty result
    std::span<const float> vector;
  };

  /// Requests of one table share a pass over it. The back end must be the CPU's.
  static std::vector<ScannedCosines> scan(const Backend& backend, std::span<const Request> requests);

  [[nodiscard]] bool empty() const { return bounds_.empty(); }
  [[nodiscard]] Index size() const { return std::ssize(bounds_); }

  /// By row. Hardly any cosine is above its bound.
  [[nodiscard]] std::span<const float> bounds() const { return bounds_; }
  /// Within about 0.01.
  [[nodiscard]] float estimate(Row row) const {
    return is_zero_ ? 0 : bounds_[row] - table_.compact->margin(row);
  }
  [[nodiscard]] float exact(Row row) const;
  void prefetch(Row row) const { table_.vectors->prefetch(table_.first + row); }

  /// The open rows with the highest exact cosines, of at least `least`.
  [[nodiscard]] std::vector<ScoredRow> top(Index count, float least, const RowFilter& open) const;
  /// The same for a score that rises with the cosine: score(row, cosine), whose bounds are given.
  [[nodiscard]] std::vector<ScoredRow> top_by(std::span<const float> score_bounds,
                                              const std::function<float(Row, float)>& score, Index count,
                                              float least, const RowFilter& open) const;

 private:
  VectorTable table_;
  std::vector<float> unit_;
  bool is_zero_ = false;
  std::span<const float> bounds_;
  std::shared_ptr<const RowScores> memory_;  ///< of the bounds
};

}  // namespace carl
