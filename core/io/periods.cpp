// Times in the spellings that tables hold.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "core/io/calendar.h"
#include "core/io/times.h"
#include "encoder/tokeniser.h"
#include "kernels/error.h"

namespace carl {
namespace {

using namespace calendar;

/// Reads one time, in lower case, from left to right. Each step gives nothing for a text that it cannot read.
class PeriodReader {
 public:
  PeriodReader(std::string_view text, DateOrder order) : rest_(text), order_(order) {}

  std::optional<Period> read() {
    if (rest_.find_first_not_of("0123456789.") == std::string_view::npos &&
        std::ranges::count(rest_, '.') < 2)
      return bare_number();
    if (rest_.starts_with('-') || !date()) return {};
    if (rest_.empty()) return calendar_period();
    const auto since_midnight = clock();
    if (!since_midnight || !day_ || !calendar_period()) return {};
    return second_at(chrono::sys_days(chrono::year(*year_) / *month_ / *day_) + *since_midnight);
  }

 private:
  static Period second_at(chrono::sys_seconds time) {
    return {in_years(time), in_years(time + chrono::seconds(1))};
  }

  std::string_view take_run(std::string_view of) {
    const std::string_view run = rest_.substr(0, rest_.find_first_not_of(of));
    rest_.remove_prefix(run.size());
    return run;
  }
  bool take(std::string_view word) {
    const bool found = rest_.starts_with(word);
    if (found) rest_.remove_prefix(word.size());
    return found;
  }
  /// One or two digits, or -1.
  int take_small() {
    const std::string_view digits = take_run(kDigits);
    return digits.empty() || digits.size() > 2 ? -1 : number(digits);
  }

  std::optional<Period> bare_number() {
    const std::string_view digits = take_run(kDigits);
    if (digits.size() == 9 || digits.size() == 10 || digits.size() == 13)
      return second_at(chrono::sys_seconds(chrono::seconds(number<std::int64_t>(digits.substr(0, 10)))));
    take_run(".0");  // a column with gaps is often saved as 2001.0
    if (digits.size() == 5)
      throw InputError("could be a spreadsheet's number for a day; format the column as dates, year first");
    if (!rest_.empty() || (digits.size() != 4 && digits.size() != 8)) return {};
    year_ = number(digits.substr(0, 4));
    if (digits.size() == 8) {
      month_ = number(digits.substr(4, 2));
      day_ = number(digits.substr(6));
    }
    return calendar_period();
  }

  /// Takes all that stands before the clock.
  bool date() {
    const bool dotted = rest_.find('.') < rest_.find_first_of("/-:");
    std::vector<int> before_year;
    std::vector<int> after_year;
    const auto at_clock = [&] { return rest_.find(':') <= 2 && std::isdigit(rest_.front() & 0xFF) != 0; };
    while (!rest_.empty() && !at_clock()) {
      if (!take_run(" -/.,").empty() || take("年") || take("月") || take("日")) continue;
      if (const std::string_view digits = take_run(kDigits); digits.size() == 4 && !year_) {
        year_ = number(digits);
      } else if (digits.size() == 1 || digits.size() == 2) {
        (year_ ? after_year : before_year).push_back(number(digits));
      } else if (!digits.empty() || !word(take_run("abcdefghijklmnopqrstuvwxyz"))) {
        return false;
      }
    }
    std::vector<int>& parts = before_year.empty() ? after_year : before_year;
    if (!year_ || (!before_year.empty() && !after_year.empty()) || parts.size() > (month_ ? 1 : 2))
      return false;
    if (before_year.size() == 2 && day_comes_first(parts[0], parts[1], dotted)) std::swap(parts[0], parts[1]);
    for (const int part : parts) (month_ ? day_ : month_) = part;
    return true;
  }

  bool word(std::string_view text) {
    constexpr std::array<std::string_view, 19> kNames{
        "january",   "february",  "march",   "april",    "may",      "june",   "july",
        "august",    "september", "october", "november", "december", "monday", "tuesday",
        "wednesday", "thursday",  "friday",  "saturday", "sunday"};
    if (text == "t" || text == "st" || text == "nd" || text == "rd" || text == "th") return true;
    const auto place = std::ranges::find_if(kNames, [&](auto name) { return name.starts_with(text); });
    if (text.size() < 3 || place == kNames.end()) return false;
    return place - kNames.begin() >= 12 || !std::exchange(month_, place - kNames.begin() + 1);
  }

  /// No country writes the month first with dots.
  [[nodiscard]] bool day_comes_first(int first, int second, bool dotted) const {
    if (order_ != DateOrder::unstated) return order_ == DateOrder::day_first;
    if (dotted || first > 12 || second > 12 || first == second) return dotted || first > 12;
    throw InputError("could have the day or the month first; set data.dates to day-first or month-first");
  }

  /// In UTC, and so perhaps on the day before or after.
  std::optional<chrono::seconds> clock() {
    int hour = take_small();
    const int minute = take(":") ? take_small() : -1;
    const int second = take(":") ? take_small() : 0;
    if (take(".")) take_run(kDigits);
    take_run(" ");
    if (const bool pm = take("pm"); pm || take("am")) hour = hour > 12 ? -1 : hour % 12 + (pm ? 12 : 0);
    if (std::min({hour, minute, second}) < 0 || hour > 23 || minute > 59 || second > 60) return {};

    take_run(" ");
    if (!take("z") && !take("utc")) take("gmt");
    int ahead = 0;
    if (const bool east = take("+"); east || take("-")) {
      std::string zone(take_run("0123456789:"));
      std::erase(zone, ':');
      if (zone.size() != 2 && zone.size() != 4) return {};
      ahead = (east ? 1 : -1) * (60 * number(zone.substr(0, 2)) + number(zone.substr(2)));
    }
    if (!rest_.empty()) return {};
    return chrono::hours(hour) + chrono::minutes(minute - ahead) + chrono::seconds(second);
  }

  [[nodiscard]] std::optional<Period> calendar_period() const {
    const chrono::year_month_day first = chrono::year(*year_) / month_.value_or(1) / day_.value_or(1);
    if (!first.ok()) return {};
    const chrono::sys_days after = day_ ? chrono::sys_days(first) + chrono::days(1)
                                        : chrono::sys_days(first + chrono::months(month_ ? 1 : 12));
    return Period{in_years(chrono::sys_days(first)), in_years(after)};
  }

  std::string_view rest_;
  DateOrder order_;
  std::optional<int> year_, month_, day_;
};

}  // namespace

Period parse_period(std::string_view text, DateOrder order) try {
  constexpr std::size_t kLongest = 100;
  const auto period = text.size() > kLongest ? std::nullopt : PeriodReader(fold(text), order).read();
  if (!period)
    throw InputError(
        "is not a year, a date or a timestamp; write it like 2001, 2001-06-15 or 2001-06-15 12:30");
  return *period;
} catch (const InputError& error) {
  throw InputError(fmt::format("the time '{:.40}' {}", text, error.what()));
}

}  // namespace carl
