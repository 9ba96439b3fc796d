#include "core/read/tables/time_span.h"

#include <functional>

#include "core/text/strings.h"
#include "sampler/schema.h"

namespace carl::tables {

TimeSpan::TimeSpan(const Config::Data& data) : since_(data.since), before_(data.before), order_(data.dates) {}

std::optional<TimeSpan::Time> TimeSpan::read(std::string_view cell) const {
  if (cell.empty() || std::ranges::any_of(kMissingValues, std::bind_front(same_name, cell))) return {};
  const Period period = parse_period(cell, order_);
  return Time{round_down(period.start),
              (!since_ || period.start >= *since_) && (!before_ || period.end <= *before_)};
}

bool TimeSpan::holds(float time) const {
  return (!since_ || time >= round_down(*since_)) && (!before_ || time < *before_);
}

}  // namespace carl::tables
