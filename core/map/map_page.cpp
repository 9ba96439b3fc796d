#include "core/map/map_page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "core/map/groups.h"
#include "core/map/layout.h"
#include "core/model/description.h"
#include "core/model/node_facts.h"
#include "core/text/json.h"
#include "core/text/strings.h"

namespace carl {
namespace {

constexpr char kPage[] =
#include "map_page.inc"
    ;
constexpr std::string_view kDataMark = "{{data}}";

/// x and y of one position after another.
Json json_positions(const std::vector<Position>& positions) {
  Json values = Json::array();
  for (const auto [x, y] : positions) values.insert(values.end(), {json_float(x), json_float(y)});
  return values;
}

/// The topics, or the subtopics, that have points.
Json json_regions(const Map& map, bool broad) {
  std::vector<Position> centres;
  std::vector<Label> labels;
  for (const auto [topic, centre] : map.regions) {
    if (broad != (topic < map.topics.broad_count())) continue;
    centres.push_back(centre);
    labels.push_back(map.labels[topic]);
  }
  return {{"centres", json_positions(centres)}, {"labels", labels}};
}

Json json_topics(const Map& map) {
  Json topics = Json::array();
  for (TopicId topic = 0; topic < std::ssize(map.labels); ++topic)
    topics.push_back({{"id", map.topics.id(topic)},
                      {"label", map.labels[topic]},
                      {"parent", map.topics.all[topic].parent}});
  return topics;
}

Json json_grouping(const Model& model, const Map& map, TypeId by) {
  const std::vector<std::int32_t> groups = groups_of(model, by);
  Json names = Json::array();
  for (NodeId node = model.types.first(by); node < model.types.end(by); ++node)
    names.push_back(name_of(model, node));
  return {{"type", by},
          {"names", std::move(names)},
          {"of", json_array(map.nodes, [&](NodeId node) { return groups[node]; })}};
}

/// A list for each point: a neighbour, its cosine in hundredths, the next neighbour, and so on.
Json json_nearest(const Neighbours& nearest) {
  Json lists(nearest.size(), Json::array());
  for (Point point = 0; point < nearest.size(); ++point) {
    Json& list = lists[point];
    for (const auto [other, cosine] : nearest[point])
      list.insert(list.end(), {other, std::lround(100 * cosine)});
  }
  return lists;
}

/// page/model.js reads this.
Json json_map(const Model& model, const Map& map, std::string_view title) {
  const std::vector<NodeHistory> histories = node_histories(model);
  const Arcs arcs(model);
  const Describer describe(model, arcs);
  const auto by_point = [&](auto convert) { return json_array(map.nodes, convert); };
  return {{"title", title},
          {"remarks", remarks_on(model, map)},
          {"unsampled", map.unsampled},
          {"types", model.types.names()},
          {"plurals", json_array(model.types.names(), plural_of)},
          {"lead", map.lead},
          {"type", by_point([&](NodeId node) { return model.types.type_of(node); })},
          {"id", by_point([&](NodeId node) { return id_of(model, node); })},
          {"name", by_point([&](NodeId node) { return name_of(model, node); })},
          {"year", by_point([&](NodeId node) { return or_null(histories[node].last_year()); })},
          {"links", by_point([&](NodeId node) { return histories[node].links; })},
          {"description", by_point([&](NodeId node) { return describe(node).text(); })},
          {"isNew", by_point([&](NodeId node) { return is_new(model, node) ? 1 : 0; })},
          {"positions", json_positions(map.positions)},
          {"palette", kTopicColours},
          {"topics", json_topics(map)},
          {"subtopic", map.subtopics},
          {"regions", json_regions(map, true)},
          {"districts", json_regions(map, false)},
          {"groupings",
           json_array(grouping_types(model), [&](TypeId by) { return json_grouping(model, map, by); })},
          {"nearest", json_nearest(map.nearest)}};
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
  const Index topics = std::ranges::count_if(
      map.regions, [&](const Region& region) { return region.topic < map.topics.broad_count(); });
  return fmt::format("{} ({}){} in {}", counted(std::ssize(map.nodes), "point"), fmt::join(counts, ", "),
                     added > 0 ? fmt::format(", {} of them new,", added) : "", counted(topics, "topic"));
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

std::string map_data(const Model& model, const Map& map, std::string_view title) {
  return json_text(json_map(model, map, title));
}

std::string map_page(std::string_view data) {
  std::string page = kPage;
  return page.replace(page.find(kDataMark), kDataMark.size(), data);
}

}  // namespace carl
