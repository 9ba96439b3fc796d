#include "core/model/ages.h"

#include <cmath>
#include <map>

#include "core/model/vector_math.h"

namespace carl {

namespace {

/// The first time after a gap of over ten years that few edges lie beyond, or that leads to a placeholder
/// such as 2099 or 9999. Infinity if there is none.
float first_stray(std::span<const float> times) {
  constexpr float kGap = 10;
  constexpr float kFirstPlaceholder = 2090;
  constexpr double kFew = 0.1;
  std::map<float, Index> years;
  for (const float time : times) ++years[std::floor(time)];
  Index later = std::ssize(times);
  float last = years.begin()->first;
  for (const auto& [year, edges] : years) {
    if (year - last > kGap &&
        (year >= kFirstPlaceholder ? last < kFirstPlaceholder : later < kFew * std::ssize(times)))
      return year;
    later -= edges;
    last = year;
  }
  return std::numeric_limits<float>::infinity();
}

}  // namespace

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
  first_stray_ = first_stray(times);
  std::erase_if(times, [&](float time) { return time >= first_stray_; });
  present_ = quantile(0.995);
  median_ = quantile(0.5);
}

float Ages::weigh(const Edge& edge, double half_life) const {
  constexpr double kMaxHalvings = 40;  // an old edge stays an edge, and its square stays a normal float
  if (half_life <= 0 || std::isnan(present_)) return edge.weight;
  const double age = present_ - (edge.time < first_stray_ ? edge.time : median_);
  const float share = std::exp2(static_cast<float>(-std::clamp(age / half_life, 0.0, kMaxHalvings)));
  return std::max(edge.weight * share, std::min(edge.weight, kLeastWeight));
}

double Ages::median_age() const {
  return std::isnan(present_) ? 0 : present_ - median_;
}

double Ages::fitting_half_life() const {
  return std::max(kShortestHalfLife, std::ceil(median_age() / 4));
}

}  // namespace carl
