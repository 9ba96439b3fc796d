#include "core/model/ages.h"

#include <cmath>

namespace carl {

Ages::Ages(const std::vector<Relation>& relations) {
  std::vector<float> times;
  for (const Relation& relation : relations) {
    for (const Edge& edge : relation.edges) {
      if (!std::isnan(edge.time)) times.push_back(edge.time);
    }
  }
  if (times.empty()) return;
  const auto quantile = [&](double share) {
    const auto at = times.begin() + static_cast<Index>(share * (std::ssize(times) - 1));
    std::nth_element(times.begin(), at, times.end());
    return *at;
  };
  present_ = quantile(0.995);
  median_ = quantile(0.5);
}

float Ages::weigh(const Edge& edge, double half_life) const {
  constexpr double kMaxHalvings = 40;  // an old edge stays an edge, and its square stays a normal float
  if (half_life <= 0 || std::isnan(present_)) return edge.weight;
  const double age = present_ - (std::isnan(edge.time) ? median_ : edge.time);
  return edge.weight * std::exp2(static_cast<float>(-std::clamp(age / half_life, 0.0, kMaxHalvings)));
}

double Ages::median_age() const {
  return std::isnan(present_) ? 0 : present_ - median_;
}

double Ages::fitting_half_life() const {
  return std::max(kShortestHalfLife, std::ceil(median_age() / 4));
}

}  // namespace carl
