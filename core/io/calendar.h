// What the readers of times share.
#pragma once

#include <charconv>
#include <chrono>
#include <string_view>

namespace carl::calendar {

namespace chrono = std::chrono;

inline constexpr std::string_view kDigits = "0123456789";

template <class T = int>
T number(std::string_view digits) {
  T value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

inline double in_years(chrono::sys_seconds time) {
  const chrono::year year = chrono::year_month_day(chrono::floor<chrono::days>(time)).year();
  const chrono::duration<double> into = time - chrono::sys_days(year / 1 / 1);
  return static_cast<int>(year) + into / chrono::days(year.is_leap() ? 366 : 365);
}

}  // namespace carl::calendar
