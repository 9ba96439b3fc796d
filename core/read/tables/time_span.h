#pragma once

#include <optional>
#include <string_view>

#include "core/config/config.h"

namespace carl::tables {

/// The times from data.since to data.before.
class TimeSpan {
 public:
  explicit TimeSpan(const Config::Data& data);

  struct Time {
    float start = kNoTime;
    bool inside = false;  ///< all of it: 2001 is not before June 2001
  };

  /// Whether either limit is set.
  [[nodiscard]] bool limited() const { return since_ || before_; }
  /// Nothing for a cell that is empty or says so, as NA does. Throws InputError for one that is no time.
  [[nodiscard]] std::optional<Time> read(std::string_view cell) const;
  /// For a Time's start.
  [[nodiscard]] bool holds(float time) const;

 private:
  std::optional<double> since_;
  std::optional<double> before_;
  DateOrder order_;
};

}  // namespace carl::tables
