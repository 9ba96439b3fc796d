#include "core/io/times.h"

#include <array>
#include <cmath>
#include <vector>

#include "core/io/calendar.h"

namespace carl {
namespace {

using namespace calendar;

std::vector<std::string_view> digit_runs(std::string_view text) {
  std::vector<std::string_view> runs;
  for (auto at = text.find_first_of(kDigits); at != std::string_view::npos;
       at = text.find_first_of(kDigits, at + runs.back().size())) {
    runs.push_back(text.substr(at, text.find_first_not_of(kDigits, at) - at));
  }
  return runs;
}

}  // namespace

std::optional<double> parse_time(std::string_view text) {
  if (text.ends_with("+00:00")) text.remove_suffix(6);
  if (text.ends_with('Z')) text.remove_suffix(1);
  const std::vector<std::string_view> runs = digit_runs(text);
  if (runs.empty() || runs.size() > 6 || !text.starts_with(runs[0]) || !text.ends_with(runs.back()))
    return {};
  if (runs[0] == text && (text.size() == 9 || text.size() == 10)) {
    return in_years(chrono::sys_seconds(chrono::seconds(number<std::int64_t>(text))));
  }
  if (runs[0].size() != 4) return {};

  // What may stand before the month, day, hour, minute and second. A dot may not, as 2001.5 is no month.
  constexpr std::array<std::string_view, 5> kSeparators{"-/", "-/", "T ", ":", ":"};
  std::array<int, 5> parts{1, 1, 0, 0, 0};
  for (std::size_t i = 1; i < runs.size(); ++i) {
    const std::string_view between(runs[i - 1].end(), runs[i].begin());
    if (runs[i].size() > 2 || between.size() != 1 ||
        kSeparators[i - 1].find(between) == std::string_view::npos)
      return {};
    parts[i - 1] = number(runs[i]);
  }
  const auto [month, day, hour, minute, second] = parts;
  const chrono::year_month_day date = chrono::year(number(runs[0])) / month / day;
  if (!date.ok() || hour > 23 || minute > 59 || second > 60) return {};
  return in_years(chrono::sys_days(date) + chrono::hours(hour) + chrono::minutes(minute) +
                  chrono::seconds(second));
}

float round_down(double time) {
  const auto nearest = static_cast<float>(time);
  return nearest > time ? std::nextafter(nearest, 0.0F) : nearest;
}

std::optional<int> find_year(std::string_view text) {
  if (text.size() == 8 && digit_runs(text) == std::vector{text}) return number(text.substr(0, 4));
  std::optional<int> year;
  for (const std::string_view run : digit_runs(text)) {
    if (run.size() != 4) continue;
    if (year) return {};
    year = number(run);
  }
  return year;
}

}  // namespace carl
