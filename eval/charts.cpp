#include "eval/charts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text/strings.h"

namespace carl::eval {
namespace {

constexpr double kWidth = 340;

/// Round numbers that enclose the values, two to six of them.
std::vector<Tick> round_ticks(const std::vector<double>& values) {
  const auto [low, high] = std::ranges::minmax(values);
  const double rough = std::max(high - low, 0.01) / 4;
  const double power = std::pow(10, std::floor(std::log10(rough)));
  double step = 10 * power;
  for (const double factor : {5, 2, 1}) step = factor * power >= rough ? factor * power : step;
  const int decimals = std::max(0, static_cast<int>(-std::floor(std::log10(step) + 0.01)));
  std::vector<Tick> ticks;
  for (auto i = static_cast<Index>(std::floor(low / step)); ticks.size() < 2 || ticks.back().first < high;
       ++i)
    ticks.emplace_back(i * step, fmt::format("{:.{}f}", i * step, decimals));
  return ticks;
}

/// From values to pixels.
struct Axis {
  std::vector<Tick> ticks;
  double from;
  double to;

  double operator()(double value) const {
    const double range = ticks.back().first - ticks.front().first;
    return from + (to - from) * (range > 0 ? (value - ticks.front().first) / range : 0.5);
  }
};

std::string line(double x1, double y1, double x2, double y2, std::string_view kind) {
  return fmt::format(R"(<line class="{}" x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}"/>)", kind, x1, y1,
                     x2, y2);
}

std::string dot(double x, double y, double value, std::string_view kind) {
  return fmt::format(R"(<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="3"><title>{:.4f}</title></circle>)",
                     kind, x, y, value);
}

std::string text(double x, double y, std::string_view anchor, std::string_view words) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y + 4, anchor,
                     html_text(words));
}

std::string svg(double height, const std::string& body) {
  return fmt::format(R"(<svg viewBox="0 0 {} {}" role="img">{}</svg>)", kWidth, height, body);
}

}  // namespace

std::string strip_chart(const std::vector<Strip>& strips) {
  constexpr double kRow = 19;
  std::vector<double> values;
  for (const Strip& strip : strips) {
    if (strip.spread) values.insert(values.end(), strip.spread->values.begin(), strip.spread->values.end());
  }
  if (values.empty()) return {};
  const Axis x{round_ticks(values), 96, kWidth - 18};
  const double bottom = kRow * std::ssize(strips);
  std::string body;
  for (const auto& [value, label] : x.ticks)
    body += line(x(value), 0, x(value), bottom, "grid") + text(x(value), bottom + 10, "middle", label);
  double y = kRow / 2;
  for (const auto& [label, spread, kind] : strips) {
    body += text(x.from - 8, y, "end", label);
    if (spread) {
      body += line(x.from, y, x(spread->mean), y, "grid") +
              line(x(spread->mean), y - 7, x(spread->mean), y + 7, kind);
      for (const double value : spread->values) body += dot(x(value), y, value, kind);
    } else {
      body += text(x.from + 6, y, "start", "n/a");
    }
    y += kRow;
  }
  return svg(bottom + 20, body);
}

std::string line_chart(const std::vector<Series>& series, const std::string& x_label,
                       std::vector<Tick> ticks) {
  constexpr double kHeight = 190;
  std::vector<double> xs{0}, ys;
  for (const Series& one : series) {
    for (const auto& [across, up] : one.points) {
      xs.push_back(across);
      ys.push_back(up);
    }
  }
  if (ys.empty()) return {};
  const Axis x{ticks.empty() ? round_ticks(xs) : std::move(ticks), 52, kWidth - 22};
  const Axis y{round_ticks(ys), kHeight - 40, 8};
  std::string body = text((x.from + x.to) / 2, kHeight - 9, "middle", x_label);
  for (const auto& [value, label] : y.ticks)
    body +=
        line(x.from - 8, y(value), x.to + 8, y(value), "grid") + text(x.from - 12, y(value), "end", label);
  for (const auto& [value, label] : x.ticks) body += text(x(value), y.from + 14, "middle", label);
  for (const auto& [points, kind, joined] : series) {
    std::string marks;
    for (const auto& [across, up] : points)
      marks += joined ? fmt::format("{:.1f},{:.1f} ", x(across), y(up)) : dot(x(across), y(up), up, kind);
    body += joined ? fmt::format(R"(<polyline class="{}" points="{}"/>)", kind, marks) : marks;
  }
  return svg(kHeight, body);
}

}  // namespace carl::eval
