#include "core/map/map_page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

#include "core/io/quoting.h"
#include "core/map/groups.h"
#include "core/map/layout.h"
#include "core/model/node_facts.h"

namespace carl {
namespace {

constexpr char kPage[] =

#include "map_page.inc"
    ;
constexpr std::string_view kDataMark = "{{data}}";

template <class Items, class Write>
std::string json_list(const Items& items, Write write) {
  std::string list;
  for (const auto& item : items) list += fmt::format("{}{}", list.empty() ? "" : ",", write(item));
  return '[' + list + ']';
}

std::string json_position(Position position) {
  return fmt::format("{:.6g},{:.6g}", position.x, position.y);
}

std::string json_regions(const Regions& regions) {
  return fmt::format(
      R"({{"of":[{}],"centres":{},"labels":{}}})", fmt::join(regions.partition.part_of, ","),
      json_list(regions.partition.centres, json_position),
      json_list(regions.labels, [](const Label& label) { return json_list(label, json_string); }));
}

std::string json_grouping(const Model& model, const Map& map, TypeId by) {
  const std::vector<Row> groups = groups_of(model, by);
  std::vector<NodeId> members(model.types.count(by));
  std::iota(members.begin(), members.end(), model.types.first(by));
  return fmt::format(R"({{"type":{},"names":{},"of":{}}})", by,
                     json_list(members, [&](NodeId node) { return json_string(name_of(model, node)); }),
                     json_list(map.nodes, [&](NodeId node) { return groups[node]; }));
}

/// A list for each point: a neighbour, its cosine in hundredths, the next neighbour, and so on.
std::string json_nearest(const Neighbours& nearest) {
  std::vector<Point> points(nearest.size());
  std::iota(points.begin(), points.end(), 0);
  return json_list(points, [&](Point point) {
    return json_list(nearest[point], [](Neighbour neighbour) {
      return fmt::format("{},{}", neighbour.point, std::lround(100 * neighbour.cosine));
    });
  });
}

/// page/model.js reads this.
std::string json_map(const Model& model, const Map& map, std::string_view title) {
  const std::vector<Index> links = count_links(model);
  const std::vector<std::optional<int>> years = years_of(model);
  const auto by_point = [&](auto write) { return json_list(map.nodes, write); };
  const std::pair<std::string_view, std::string> members[] = {
      {"title", json_string(title)},
      {"remarks", json_list(remarks_on(model, map), json_string)},
      {"unsampled", std::to_string(map.unsampled)},
      {"types", json_list(model.types.names(), json_string)},
      {"lead", std::to_string(map.lead)},
      {"type", by_point([&](NodeId node) { return model.types.type_of(node); })},
      {"id", by_point([&](NodeId node) { return json_string(id_of(model, node)); })},
      {"name", by_point([&](NodeId node) { return json_string(name_of(model, node)); })},
      {"year", by_point([&](NodeId node) { return years[node] ? std::to_string(*years[node]) : "null"; })},
      {"links", by_point([&](NodeId node) { return links[node]; })},
      {"isNew", by_point([&](NodeId node) { return is_new(model, node) ? 1 : 0; })},
      {"positions", json_list(map.positions, json_position)},
      {"clusters", json_regions(map.clusters)},
      {"districts", json_regions(map.districts)},
      {"groupings",
       json_list(grouping_types(model), [&](TypeId by) { return json_grouping(model, map, by); })},
      {"nearest", json_nearest(map.nearest)}};
  std::string object;
  for (const auto& [key, value] : members)
    object += fmt::format("{}\"{}\":{}", object.empty() ? "" : ",\n", key, value);
  return '{' + object + '}';
}

}  // namespace

std::string describe_points(const Model& model, const Map& map) {
  std::vector<std::string> counts;
  for (TypeId type = 0; type < model.types.size(); ++type) {
    if (map.ranges[type].count > 0)
      counts.push_back(fmt::format("{} {}", map.ranges[type].count, model.types.name(type)));
  }
  if (counts.empty()) return "no points";
  const Index added = std::ranges::count_if(map.nodes, [&](NodeId node) { return is_new(model, node); });
  const int clusters = map.clusters.partition.size();
  return fmt::format("{} point{} ({}){} in {} cluster{}", map.nodes.size(), map.nodes.size() == 1 ? "" : "s",
                     fmt::join(counts, ", "), added > 0 ? fmt::format(", {} of them new,", added) : "",
                     clusters, clusters == 1 ? "" : "s");
}

std::vector<std::string> remarks_on(const Model& model, const Map& map) {
  std::vector<std::string> remarks;
  if (map.unsampled > 0) {
    remarks.push_back(fmt::format(
        "The map is a sample of {} of {} nodes, which favours new and well-linked ones (--max-points).",
        map.nodes.size(), std::ssize(map.nodes) + map.unsampled));
  }
  if (map.blank > 0)
    remarks.push_back(fmt::format("Nodes left out because their vector is zero: {}.", map.blank));
  if (map.quality) {
    remarks.push_back(fmt::format(
        "Of each {0}'s {1} nearest, {2:.0f}% are among its {1} nearest on the map ({3:.0f}% with a PCA).",
        model.types.name(map.lead), kMeasuredNeighbours, 100 * map.quality->map,
        100 * map.quality->principal));
  }
  return remarks;
}

std::string map_page(const Model& model, const Map& map, std::string_view title) {
  std::string page = kPage;
  return page.replace(page.find(kDataMark), kDataMark.size(), json_map(model, map, title));
}

}  // namespace carl
