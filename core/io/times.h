// Times, in years: 2001.5 is the middle of 2001.
#pragma once

#include <optional>
#include <string_view>

namespace carl {

/// The start of a year (2001), of a date written year first (2001-06, 2001-06-15, 2001/6/15), or of a UTC
/// timestamp (2001-06-15T12:30:00Z, or Unix seconds from 1973 on). Empty for anything else.
std::optional<double> parse_time(std::string_view text);

/// The year of a date in any spelling: its only run of four digits, or the start of eight.
std::optional<int> find_year(std::string_view text);

}  // namespace carl
