#include "core/read/tables/time_span.h"

#include <array>
#include <cmath>

namespace carl::tables {

TimeSpan::TimeSpan(const Config::Data& data) : since_(data.since), before_(data.before), order_(data.dates) {}

std::optional<TimeSpan::Time> TimeSpan::read(std::string_view cell) const {
  static const std::array<std::string, 9> kMissing{"",    "na",   "n/a",  "#n/a", "nan",
                                                   "nat", "null", "none", "\\n"};
  const std::string text(cell);
  if (std::ranges::any_of(kMissing, [&](const std::string& word) { return same_name(word, text); }))
    return {};
  const Period period = parse_period(cell, order_);
  return Time{round_down(period.start),
              (!since_ || period.start >= *since_) && (!before_ || period.end <= *before_)};
}

bool TimeSpan::holds(float time) const {
  return (!since_ || time >= round_down(*since_)) && (!before_ || time < *before_);
}

}  // namespace carl::tables
