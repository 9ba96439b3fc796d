#pragma once

#include <vector>

#include "sampler/graph.h"

namespace carl {

/// Weights by age. In a network with no times every edge keeps its weight.
class Ages {
 public:
  explicit Ages(const std::vector<Relation>& relations);

  /// The edge's weight, halved for every `half_life` years before the present; 0 turns that off. An edge
  /// with no time, or with a stray one far after the rest, counts as being of the median age.
  [[nodiscard]] float weigh(const Edge& edge, double half_life) const;
  [[nodiscard]] float present() const { return present_; }
  /// In years; 0 with no times.
  [[nodiscard]] double median_age() const;
  /// A quarter of that, in whole years, and at least kShortestHalfLife.
  [[nodiscard]] double fitting_half_life() const;

  static constexpr double kShortestHalfLife = 3;

 private:
  /// A high quantile rather than the maximum, so that a few early records of a year do not age all others.
  float present_ = kNoTime;
  float median_ = kNoTime;
  float first_stray_ = kNoTime;
};

}  // namespace carl
