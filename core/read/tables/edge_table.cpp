#include "core/read/tables/edge_table.h"

#include <fmt/format.h>

#include <cmath>
#include <tuple>

#include "core/io/numbers.h"
#include "core/model/vector_math.h"
#include "core/read/tables/columns.h"

namespace carl::tables {
namespace {

/// Sums of many such weights can still be squared in a float.
constexpr double kMaxWeight = 1e12;

std::vector<Column> columns_of(const std::string& relation, const EdgeTable& table) {
  const std::string key = fmt::format("data.edges.{}.", relation);
  std::vector<Column> columns{{key + "columns", {table.from, "from", "source"}},
                              {key + "columns", {table.to, "to", "target"}, true},
                              {key + "weight", {table.weight}},
                              {key + "time", {table.time}}};
  for (std::size_t end = 0; end < table.columns.size(); ++end) columns[end].names = {table.columns[end]};
  return columns;
}

float read_weight(std::string_view cell, NumberColumn& numbers) {
  if (cell.empty()) throw InputError("the weight is empty");
  const double weight = numbers.read(cell);
  if (weight < 0 || weight > kMaxWeight)
    throw InputError(fmt::format("a weight must be from 0 to {:g}, not {:.40}", kMaxWeight, cell));
  return weight == 0 ? 0 : std::max(static_cast<float>(weight), kLeastWeight);
}

Index drop_repeats(std::vector<Edge>& edges) {
  const auto key = [](const Edge& edge) {
    return std::tuple(edge.from, edge.to, std::isnan(edge.time) ? -1 : edge.time, edge.weight);
  };
  std::ranges::sort(edges, {}, key);
  const auto repeats = std::ranges::unique(edges, {}, key);
  edges.erase(repeats.begin(), repeats.end());
  return std::ssize(repeats);
}

}  // namespace

std::vector<Edge> read_edges(TextFile& file, const std::string& relation, const EdgeTable& table,
                             NodeList& from, NodeList& to, const Reading& reading) {
  std::vector<Edge> edges;
  NumberColumn weights;
  Index rows = 0, no_end = 0, outside = 0, undated = 0, weightless = 0, loops = 0;
  const auto add = [&](std::span<const std::string_view> cells) {
    ++rows;
    if (cells[0].empty() || cells[1].empty()) return void(++no_end);
    const auto own = reading.span.read(cells[3]);
    if (own && !own->inside) return void(++outside);
    const std::string first(cells[0]);
    const std::string second(cells[1]);
    const std::optional<float> first_time = from.time_of(first);
    const std::optional<float> second_time = to.time_of(second);
    if (!first_time || !second_time) return void(++outside);
    const float time = own ? own->start : std::fmax(*first_time, *second_time);
    if (!std::isnan(time) && !reading.span.holds(time)) return void(++outside);
    if (std::isnan(time) && reading.span.limited() && !table.time.empty()) return void(++undated);

    const float weight = table.weight.empty() ? 1 : read_weight(cells[2], weights);
    const Edge edge{from.name(first), to.name(second), weight, time};
    if (weight == 0) return void(++weightless);
    if (&from == &to && edge.from == edge.to) return void(++loops);
    edges.push_back(edge);
  };
  Reporter& reporter = reading.reporter;
  read_columns(file, columns_of(relation, table), reading.bad, reporter, add);
  const Index repeats = drop_repeats(edges);

  reporter.note(
      fmt::format("Read {} edges of {}, from {} to {}", edges.size(), relation, from.type(), to.type()));
  reporter.note_count(outside, "rows left out: they or their nodes are outside data.since and data.before");
  reporter.note_count(undated, "rows left out: no time to compare with data.since and data.before");
  reporter.note_count(no_end, "rows left out: one end is empty");
  reporter.note_count(weightless, "rows left out: the weight is zero");
  reporter.note_count(loops, "rows left out: they join a node to itself");
  reporter.note_count(repeats, "rows left out: another has the same ends, weight and time");
  if (rows == 0) reporter.warn(fmt::format("{}: the table has no rows", file.path().string()));
  return edges;
}

}  // namespace carl::tables
