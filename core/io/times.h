// Times, in years: 2001.5 is the middle of 2001.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace carl {

/// A time as it is stored. Rounded to the nearest, the last minutes of a year would fall into the next.
float round_down(double time);

/// How to read a date such as 01/02/2001.
enum class DateOrder { unstated, day_first, month_first };

/// All the time that a spelling covers: 2001 is a year long, 2001-06-15 a day, and a timestamp a second.
struct Period {
  double start = 0;
  double end = 0;
};

/// Reads a year, a month or a date (2001-06-15, 15.06.2001, June 15th 2001), a timestamp in any zone, or Unix
/// seconds or milliseconds. Throws InputError, with the remedy, for anything else, and for a date that could
/// be two.
Period parse_period(std::string_view text, DateOrder order);

/// The start of that period, or nothing in place of the error.
std::optional<double> parse_time(std::string_view text);

/// A whole year as 2001, and any other time to the nearest second, as 2001-06-15T12:30:00Z.
std::string time_text(double time);

/// The day, or the time to the nearest second, that is so many days after the start of 1970.
std::string date_text(double days);

/// The year of a date in any spelling: its only run of four digits, or the start of eight.
std::optional<int> find_year(std::string_view text);

}  // namespace carl
