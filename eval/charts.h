// Small charts as inline SVG. Their look comes from the classes in the report's style sheet.
#pragma once

#include "eval/results.h"

namespace carl::eval {

struct Strip {
  std::string label;
  std::optional<Spread> spread;
  std::string kind;  ///< a class
};

/// A row for each strip, with a dot for each value and a bar at their mean.
std::string strip_chart(const std::vector<Strip>& strips);

struct Series {
  std::vector<Point> points;
  std::string kind;  ///< a class
  bool joined = true;
};

using Tick = std::pair<double, std::string>;

/// With no `ticks`, the x axis gets round numbers from zero.
std::string line_chart(const std::vector<Series>& series, const std::string& x_label,
                       std::vector<Tick> ticks = {});

}  // namespace carl::eval
