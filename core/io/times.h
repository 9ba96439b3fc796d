// Times, in years: 2001.5 is the middle of 2001.
#pragma once

#include <optional>
#include <string_view>

namespace carl {

/// The start of a year (2001), of a date written year first (2001-06, 2001-06-15, 2001/6/15), or of a UTC
/// timestamp (2001-06-15T12:30:00Z, or Unix seconds from 1973 on). Empty for anything else.
std::optional<double> parse_time(std::string_view text);

/// A time as it is stored. Rounded to the nearest, the last minutes of a year would fall into the next.
float round_down(double time);

/// How to read a date such as 01/02/2001.
enum class DateOrder { unstated, day_first, month_first };

/// All the time that a spelling covers: 2001 is a year long, 2001-06-15 a day, and a timestamp a second.
struct Period {
  double start = 0;
  double end = 0;
};

/// A time as tables hold it: what parse_time reads, a date with its year last or its month in English, a
/// timestamp in any zone, or Unix milliseconds. Throws InputError, with the remedy, for anything else, and
/// for a date that could be two.
Period parse_period(std::string_view text, DateOrder order);

/// The year of a date in any spelling: its only run of four digits, or the start of eight.
std::optional<int> find_year(std::string_view text);

}  // namespace carl
