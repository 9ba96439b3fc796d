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

/// The cell may hold all of an edge's attributes, as NetworkX writes them: {'weight': 4}.
float read_weight(std::string_view cell, NumberColumn& numbers) {
  constexpr std::string_view kAttribute = "'weight':";
  if (cell.starts_with('{')) {
    if (cell.find(kAttribute) == std::string_view::npos) return 1;
    cell.remove_prefix(cell.find(kAttribute) + kAttribute.size());
    if (trim(cell).starts_with("np.")) cell.remove_prefix(cell.find('(') + 1);
    cell = trim(cell.substr(0, cell.find_first_of(",)}")));
  }
  if (cell.empty()) throw InputError("the weight is empty");
  const double weight = numbers.read(cell);
  if (weight < 0 || weight > kMaxWeight)
    throw InputError(fmt::format("a weight must be from 0 to {:g}, not {:.40}", kMaxWeight, cell));
  return weight == 0 ? 0 : std::max(static_cast<float>(weight), kLeastWeight);
}

class EdgeReader {
 public:
  EdgeReader(const EdgeLayout& layout, NodeList& from, NodeList& to, Reading& reading)
      : columns_(layout.columns),
        places_(locate(layout.header, layout.columns)),
        from_(from),
        to_(to),
        reading_(reading) {
    reading.has_times |= has(kTime);
  }

  void add(std::span<const std::string_view> cells) {
    ++rows_;
    if (const std::optional<LeftOut> cause = try_to_add(cells)) ++left_out_[*cause];
  }

  std::map<std::string, std::vector<Edge>> finish(const std::string& path) && {
    Reporter& reporter = reading_.reporter;
    for (const auto& [cause, count] : left_out_)
      reporter.note_count(count, "row", "rows", "left out: " + std::string(cause));
    if (rows_ == 0) reporter.warn(fmt::format("{}: the table has no rows", path));
    if (!has(kRelation)) edges_.try_emplace("");
    return std::move(edges_);
  }

 private:
  using LeftOut = std::string_view;

  [[nodiscard]] bool has(EdgeColumn column) const { return !places_[column].empty(); }

  std::optional<LeftOut> try_to_add(std::span<const std::string_view> cells) {
    constexpr LeftOut kOutside = "they or their nodes are outside data.since and data.before";
    const std::string first = from_.id_in(cells[kFirstEnd], reading_);
    const std::string second = to_.id_in(cells[kSecondEnd], reading_);
    if (first.empty() || second.empty()) return "one end is empty";
    const auto own = read_cell(columns_[kTime], [&] { return reading_.span.read(cells[kTime]); });
    if (own && !own->inside) return kOutside;
    const std::optional<float> first_time = from_.time_of(first);
    const std::optional<float> second_time = to_.time_of(second);
    if (!first_time || !second_time) return kOutside;
    const float time = own ? own->start : std::fmax(*first_time, *second_time);
    if (!std::isnan(time) && !reading_.span.holds(time)) return kOutside;
    if (std::isnan(time) && reading_.span.limited() && has(kTime))
      return "no time to compare with data.since and data.before";

    const float weight =
        has(kWeight) ? read_cell(columns_[kWeight], [&] { return read_weight(cells[kWeight], weights_); })
                     : 1;
    if (has(kRelation) && cells[kRelation].empty()) throw InputError("the relation is empty");
    const Edge edge{from_.name(first), to_.name(second), weight, time};
    if (weight == 0 && !reading_.keeps_weightless) return "the weight is zero";
    if (&from_ == &to_ && edge.from == edge.to) return "they join a node to itself";
    edges_[std::string(cells[kRelation])].push_back(edge);
    return {};
  }

  const std::vector<Column>& columns_;
  std::vector<std::vector<std::size_t>> places_;
  NodeList& from_;
  NodeList& to_;
  Reading& reading_;
  NumberColumn weights_;
  Index rows_ = 0;
  std::map<LeftOut, Index> left_out_;
  std::map<std::string, std::vector<Edge>> edges_;
};

}  // namespace

Index drop_repeats(std::vector<Edge>& edges) {
  const auto key = [](const Edge& edge) {
    return std::tuple(edge.from, edge.to, std::isnan(edge.time) ? -1 : edge.time, edge.weight);
  };
  std::ranges::sort(edges, {}, key);
  const auto repeats = std::ranges::unique(edges, {}, key);
  edges.erase(repeats.begin(), repeats.end());
  return std::ssize(repeats);
}

std::map<std::string, std::vector<Edge>> read_edges(TextFile& file, const EdgeLayout& layout, NodeList& from,
                                                    NodeList& to, Reading& reading) {
  EdgeReader reader(layout, from, to, reading);
  read_columns(file, layout.header, layout.columns, reading.bad, reading.reporter,
               [&](std::span<const std::string_view> cells) { reader.add(cells); });
  return std::move(reader).finish(file.path().string());
}

}  // namespace carl::tables
