#include "core/io/times.h"

// With the locale's help, date.h would read PM as AM under libstdc++ 12. Packages differ in their default.
#undef ONLY_C_LOCALE
#define ONLY_C_LOCALE 1
// g++ 12 takes a value in date.h for uninitialised, although it is read only after it has been set.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <date/date.h>
#pragma GCC diagnostic pop

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <sstream>
#include <vector>

#include "encoder/tokeniser.h"
#include "kernels/error.h"

namespace carl {
namespace {

using date::sys_days;
using date::sys_seconds;
using TimeFields = date::fields<std::chrono::seconds>;

constexpr std::string_view kDigits = "0123456789";

/// Formats of date::parse, for the parts of a date joined by hyphens. The commonest come first.
constexpr std::array kDateFormats{"%Y-%m-%d", "%Y",       "%Y-%m",    "%m-%Y",    "%b-%Y",
                                  "%Y-%b",    "%d-%b-%Y", "%b-%d-%Y", "%Y-%b-%d", "%Y-%d-%b"};
/// The same for a time of day with no spaces. With %T, the library would go on after a fault.
constexpr std::array kClockFormats{
    "%H:%M:%S", "%H:%M:%S%Ez",   "%H:%M:%S%z",   "%R",         "%R%Ez",     "%R%z", "%I:%M:%S%p",
    "%I:%M%p",  "%I:%M:%S%p%Ez", "%I:%M:%S%p%z", "%I:%M%p%Ez", "%I:%M%p%z", "%H",   "%H%Ez"};
constexpr std::array<std::string_view, 19> kMonthsThenDays{
    "january",   "february",  "march",   "april",    "may",      "june",   "july",
    "august",    "september", "october", "november", "december", "monday", "tuesday",
    "wednesday", "thursday",  "friday",  "saturday", "sunday"};
constexpr std::array<std::string_view, 9> kFillers{"st", "nd", "rd", "th", "t", "年", "月", "日", "日t"};

double in_years(sys_seconds time) {
  const date::year year = date::year_month_day(date::floor<date::days>(time)).year();
  const std::chrono::duration<double> into = time - sys_days(year / 1 / 1);
  return static_cast<int>(year) + into / date::days(year.is_leap() ? 366 : 365);
}

Period second_at(sys_seconds time) {
  return {in_years(time), in_years(time + std::chrono::seconds(1))};
}

/// Whether the format reads all of the text.
bool scan(const std::string& text, const char* format, TimeFields& fields,
          std::chrono::minutes* zone = nullptr) {
  thread_local std::istringstream stream;
  stream.clear();
  stream.str(text);
  return date::from_stream(stream, format, fields, static_cast<std::string*>(nullptr), zone) &&
         stream.peek() == EOF;
}

/// "friday, sept. 15th 2001" becomes "sep-15-2001". Anything unknown stays, and so fits no format.
std::string date_parts(std::string_view text) {
  std::vector<std::string_view> parts;
  while (!(text = text.substr(std::min(text.find_first_not_of(" -/.,"), text.size()))).empty()) {
    const bool digits = kDigits.find(text[0]) != std::string_view::npos;
    const auto part =
        text.substr(0, digits ? text.find_first_not_of(kDigits) : text.find_first_of(" -/.,0123456789"));
    text.remove_prefix(part.size());
    const auto name = std::ranges::find_if(
        kMonthsThenDays, [&](auto whole) { return part.size() >= 3 && whole.starts_with(part); });
    if (name - kMonthsThenDays.begin() < 12) parts.push_back(part.substr(0, 3));
    if (name == kMonthsThenDays.end() && std::ranges::count(kFillers, part) == 0) parts.push_back(part);
  }
  return fmt::to_string(fmt::join(parts, "-"));
}

/// The first day that a date covers, and the day after its last.
using Days = std::pair<sys_days, sys_days>;

std::optional<Days> days_of(const std::string& parts, const char* format) {
  TimeFields fields;
  // The library would take "15-06-01" for the year 15.
  if (!scan(parts, format, fields) || find_year(parts) != static_cast<int>(fields.ymd.year())) return {};
  const auto has = [&](const char* letters) { return std::strpbrk(format, letters) != nullptr; };
  const auto first = fields.ymd.year() / (has("mb") ? fields.ymd.month() : date::January) /
                     (has("d") ? fields.ymd.day() : date::day(1));
  if (!first.ok()) return {};
  return Days(
      first, has("d") ? sys_days(first) + date::days(1) : sys_days(first + date::months(has("mb") ? 1 : 12)));
}

std::optional<Days> read_date(std::string_view text, DateOrder order) {
  const std::string parts = date_parts(text);
  for (const char* format : kDateFormats) {
    if (const auto days = days_of(parts, format)) return days;
  }
  // No country writes the month first with dots.
  if (order == DateOrder::unstated && text.find('.') < text.find_first_of("/-")) order = DateOrder::day_first;
  const auto day_first = order != DateOrder::month_first ? days_of(parts, "%d-%m-%Y") : std::nullopt;
  const auto month_first = order != DateOrder::day_first ? days_of(parts, "%m-%d-%Y") : std::nullopt;
  if (day_first && month_first && day_first != month_first)
    throw InputError("could have the day or the month first; set data.dates to day-first or month-first");
  return day_first ? day_first : month_first;
}

/// The time since midnight in UTC, which may fall on the day before or after.
std::optional<std::chrono::seconds> read_clock(std::string text) {
  std::erase(text, ' ');
  for (const std::string_view utc : {"z", "utc", "gmt"}) {
    if (const std::size_t at = text.find(utc); at != std::string::npos) text.erase(at, utc.size());
  }
  if (const std::size_t point = text.find('.');
      point != std::string::npos && std::ranges::count(text.substr(0, point), ':') == 2)
    text.erase(point, text.find_first_not_of(kDigits, point + 1) - point);  // a fraction of a second
  // date::parse goes on with an unset number if the seconds have no digit.
  for (std::size_t colon = text.find(':'); colon != std::string::npos; colon = text.find(':', colon + 1)) {
    if (text.find_first_of(kDigits, colon) != colon + 1) return {};
  }
  // date::parse overflows on a negative zone that it cannot read, so it sees only positive ones.
  const int sign = text.find('-') == std::string::npos ? 1 : -1;
  std::ranges::replace(text, '-', '+');
  for (const char* format : kClockFormats) {
    TimeFields fields;
    std::chrono::minutes zone{0};
    if (!scan(text, format, fields, &zone)) continue;
    const auto& clock = fields.tod;
    if (clock.hours().count() > 23 || clock.minutes().count() > 59 || clock.seconds().count() > 60) break;
    return clock.to_duration() - sign * zone;
  }
  return {};
}

/// A clock starts with the digits before the first colon, or is an hour alone after a whole date, as in
/// 2001-06-15T12.
std::size_t clock_start(const std::string& text) {
  if (const std::size_t colon = text.find(':'); colon != std::string::npos)
    return text.find_last_not_of(kDigits, colon - 1) + 1;
  const std::size_t gap = text.find_last_of("t ");
  const bool after_date = gap != std::string::npos && gap + 1 < text.size() &&
                          days_of(date_parts(text.substr(0, gap)), "%Y-%m-%d");
  return after_date && kDigits.find(text[gap + 1]) != std::string_view::npos ? gap + 1 : text.size();
}

/// The text is in lower case.
std::optional<Period> read_period(std::string text, DateOrder order) {
  if (text.find_first_not_of("0123456789.") == std::string::npos && std::ranges::count(text, '.') < 2) {
    const std::size_t digits = std::min(text.find('.'), text.size());
    if (digits == 9 || digits == 10 || digits == 13)
      return second_at(sys_seconds(std::chrono::seconds(std::stoll(text.substr(0, 10)))));
    if (digits == 5)
      throw InputError("could be a spreadsheet's number for a day; format the column as dates, year first");
    if (text.find_first_not_of(".0", digits) != std::string::npos) return {};
    text.resize(digits);  // a column with gaps is often saved as 2001.0
    if (digits == 8) text.insert(6, "-").insert(4, "-");
  }
  const std::size_t clock_at = clock_start(text);
  const bool timed = clock_at < text.size();
  const auto days = text.starts_with('-') ? std::nullopt : read_date(text.substr(0, clock_at), order);
  if (!days) return {};
  if (!timed) return Period{in_years(days->first), in_years(days->second)};
  const auto clock = read_clock(text.substr(clock_at));
  if (!clock || days->second - days->first != date::days(1)) return {};
  return second_at(days->first + *clock);
}

}  // namespace

Period parse_period(std::string_view text, DateOrder order) try {
  constexpr std::size_t kLongest = 100;
  if (const auto period = text.size() > kLongest ? std::nullopt : read_period(fold(text), order))
    return *period;
  throw InputError(
      "is not a year, a date or a timestamp; write it like 2001, 2001-06-15 or 2001-06-15 12:30");
} catch (const InputError& error) {
  throw InputError(fmt::format("the time '{:.40}' {}", text, error.what()));
}

std::optional<double> parse_time(std::string_view text) try {
  return parse_period(text, DateOrder::unstated).start;
} catch (const InputError&) {
  return {};
}

std::string time_text(double time) {
  const date::year year(static_cast<int>(time));
  const double fraction = time - std::floor(time);
  const std::chrono::seconds into(std::llround(fraction * (year.is_leap() ? 366 : 365) * 86400));
  return date::format(fraction == 0 ? "%Y" : "%FT%TZ", sys_days(year / 1 / 1) + into);
}

std::string date_text(double days) {
  const sys_seconds time(std::chrono::seconds(std::llround(days * 86400)));
  return date::format(days == std::floor(days) ? "%F" : "%FT%TZ", time);
}

float round_down(double time) {
  const auto nearest = static_cast<float>(time);
  return nearest > time ? std::nextafter(nearest, 0.0F) : nearest;
}

std::optional<int> find_year(std::string_view text) {
  std::optional<int> year;
  for (std::size_t begin = 0, end = 0;
       (begin = text.find_first_of(kDigits, end)) != std::string_view::npos;) {
    end = std::min(text.find_first_not_of(kDigits, begin), text.size());
    if (end - begin != 4 && !(end - begin == 8 && text.size() == 8)) continue;
    if (year) return {};
    year = std::stoi(std::string(text.substr(begin, 4)));
  }
  return year;
}

}  // namespace carl
