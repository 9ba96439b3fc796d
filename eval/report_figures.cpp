#include "eval/report_figures.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text/strings.h"
#include "eval/charts.h"

namespace carl::eval {
namespace {

constexpr std::size_t kMaxLossPoints = 150;

/// `caption` is HTML.
std::string figure(const std::string& caption, const std::string& body) {
  return body.empty() ? "" : fmt::format("<figure><figcaption>{}</figcaption>{}</figure>\n", caption, body);
}

std::string grid(const std::string& figures) {
  return figures.empty() ? "" : fmt::format("<div class=\"figures\">\n{}</div>", figures);
}

bool is_trained(const Entry& entry) {
  return !entry.flags.empty();
}

/// The means of runs of neighbouring points.
std::vector<Point> thinned(const std::vector<Point>& points) {
  const std::size_t stride = points.size() / kMaxLossPoints + 1;
  std::vector<Point> means;
  for (std::size_t first = 0; first < points.size(); first += stride) {
    const std::size_t count = std::min(stride, points.size() - first);
    Point& mean = means.emplace_back();
    for (std::size_t i = first; i < first + count; ++i)
      mean = {mean.first + points[i].first / count, mean.second + points[i].second / count};
  }
  return means;
}

std::string sweep_chart(const Results& results, const std::string& key, const Measure& measure) {
  std::vector<Tick> ticks;
  std::vector<Series> series{{{}, "model"}, {{}, "model", false}};
  for (const Entry* entry : results.entries_of(key)) {
    const std::optional<Spread> spread = entry->spread(measure);
    const auto x = static_cast<double>(ticks.size());
    if (is_trained(*entry)) {
      ticks.emplace_back(x, entry->label);
      if (!spread) continue;
      series[0].points.emplace_back(x, spread->mean);
      for (const double value : spread->values) series[1].points.emplace_back(x, value);
    } else if (spread && !series[1].points.empty()) {
      // Further off, it would flatten the curve.
      const auto [low, high] = std::ranges::minmax(series[1].points, {}, &Point::second);
      if (spread->mean >= low.second && spread->mean <= high.second)
        series.push_back({{{0, spread->mean}, {x - 1, spread->mean}}, "popularity"});
    }
  }
  return line_chart(series, key, ticks);
}

}  // namespace

std::vector<Measure> headline_measures(const Results& results) {
  std::vector<Measure> measures;
  for (const Measure& measure : results.measures) {
    const bool has_cutoff = measure.name.find('@') != std::string::npos;
    if (!has_cutoff || measures.empty() || measures.back().task != measure.task) measures.push_back(measure);
  }
  return measures;
}

std::string full_label(const Entry& entry) {
  return entry.key.empty() ? entry.label : entry.key + " = " + entry.label;
}

std::string strip_figures(const Results& results) {
  std::string figures;
  for (const Measure& measure : headline_measures(results)) {
    std::vector<Strip> strips;
    strips.reserve(results.entries.size());
    for (const Entry& entry : results.entries)
      strips.push_back({entry.label, entry.spread(measure), is_trained(entry) ? "model" : "popularity"});
    figures += figure(html_text(measure.key()), strip_chart(strips));
  }
  return grid(figures);
}

std::string sweep_figures(const Results& results, const std::string& key) {
  std::string figures;
  for (const Measure& measure : headline_measures(results))
    figures += figure(html_text(measure.key()), sweep_chart(results, key, measure));
  return grid(figures);
}

std::string loss_figures(const Results& results) {
  std::string figures;
  for (const Entry& entry : results.entries) {
    std::vector<Series> series;
    series.reserve(entry.runs.size());
    for (const Run& run : entry.runs) series.push_back({thinned(run.losses), "loss", run.losses.size() > 1});
    figures += figure(html_text(full_label(entry)), line_chart(series, "step"));
  }
  return grid(figures);
}

std::string sample_figures(const Results& results) {
  std::string all;
  for (const Entry& entry : results.entries) {
    std::string figures;
    for (const Sample& sample : entry.runs.front().samples) {
      std::string items;
      for (const auto& [name, cosine] : sample.nearest)
        items += fmt::format("<li>{} <small>{:.2f}</small></li>", html_text(name), cosine);
      figures += figure(
          fmt::format("<span class=\"kind\">{}</span>{}", html_text(sample.kind), html_text(sample.query)),
          fmt::format("<ol>{}</ol>", items));
    }
    if (figures.empty()) continue;
    all += fmt::format("<details{}><summary>{}</summary>{}</details>\n", all.empty() ? " open" : "",
                       html_text(full_label(entry)), grid(figures));
  }
  return all;
}

}  // namespace carl::eval
