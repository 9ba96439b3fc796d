#include "core/map/map.h"

#include "core/map/layout.h"
#include "core/model/node_facts.h"
#include "core/model/vector_math.h"
#include "core/topics/subjects.h"
#include "core/topics/votes.h"

namespace carl {
namespace {

constexpr Index kLayoutNeighbours = 30;
/// A click lists about this many neighbours, shared among the types.
constexpr Index kListedNeighbours = 15;

enum class MapDraws { sample, layout };

/// Keeps `count` of the nodes, drawn in proportion to 1 + their links (Efraimidis and Spirakis 2006). New
/// nodes go first, until they fill half of the places.
void keep_sample(const Model& model, Index count, RandomKey key, std::vector<NodeId>& nodes) {
  const std::vector<NodeHistory> histories = node_histories(model);
  std::vector<std::pair<float, NodeId>> queue;
  queue.reserve(nodes.size());
  for (const NodeId node : nodes)
    queue.emplace_back(-std::log1p(-unit_float(key.block(node)[0])) / (1 + histories[node].links), node);
  std::ranges::sort(queue);
  Index favoured = 0;
  for (auto& [wait, node] : queue) {
    if (is_new(model, node) && favoured++ < count / 2) wait = -1;
  }
  std::ranges::sort(queue);
  nodes.resize(count);
  for (Index i = 0; i < count; ++i) nodes[i] = queue[i].second;
  std::ranges::sort(nodes);
}

Map choose_points(const Model& model, std::span<const TypeId> types, Index max_points, RandomKey key) {
  Map map;
  for (const TypeId type : types) {
    for (NodeId node = model.types.first(type); node < model.types.end(type); ++node) {
      if (inverse_length(model.vectors.row(node)) > 0) map.nodes.push_back(node);
    }
    map.blank += model.types.count(type);
  }
  map.blank -= std::ssize(map.nodes);
  map.unsampled = std::max<Index>(std::ssize(map.nodes) - max_points, 0);
  if (map.unsampled > 0) keep_sample(model, max_points, key, map.nodes);
  const auto place_of = [&](NodeId node) {
    return static_cast<Point>(std::ranges::lower_bound(map.nodes, node) - map.nodes.begin());
  };
  for (TypeId type = 0; type < model.types.size(); ++type) {
    const Point first = place_of(model.types.first(type));
    map.ranges.push_back({first, place_of(model.types.end(type)) - first});
  }
  return map;
}

HostMatrix unit_vectors(const Model& model, std::span<const NodeId> nodes) {
  HostMatrix unit = HostMatrix::zeros(std::ssize(nodes), model.vectors.cols());
  for (Index point = 0; point < unit.rows; ++point) {
    const std::span<const float> vector = model.vectors.row(nodes[point]);
    add_scaled(unit.row(point), inverse_length(vector), vector);
  }
  return unit;
}

/// Replaces the vectors of a type's points by what they are about.
void take_subjects(const Model& model, const Map& map, TypeId type, int threads, HostMatrix& vectors) {
  const PointRange range = map.ranges[type];
  if (range.count == 0) return;
  std::vector<Row> rows;
  for (Point point = range.first; point < range.end(); ++point)
    rows.push_back(model.types.row_of(map.nodes[point]));
  std::ranges::copy(Subjects(model, type).of(rows, threads).values, vectors.row(range.first).data());
}

/// Turns each point of another type halfway toward the lead points that it is linked to. Not every objective
/// makes the vectors of different types comparable.
void turn_toward_lead(const Model& model, const Map& map, HostMatrix& vectors) {
  const PointRange lead = map.ranges[map.lead];
  const std::vector<Point> point_of = points_of_nodes(map.nodes, model.types.nodes());
  HostMatrix sums = HostMatrix::zeros(vectors.rows, vectors.cols);
  for_each_link(model, [&](NodeId node, NodeId neighbour, const Edge& edge) {
    const Point point = point_of[node];
    if (point != kNoPoint && !lead.holds(point) && lead.holds(point_of[neighbour]))
      add_scaled(sums.row(point), edge.weight, vectors.row(point_of[neighbour]));
  });
  for (Index point = 0; point < vectors.rows; ++point) {
    add_scaled(vectors.row(point), inverse_length(sums.row(point)), sums.row(point));
    set_length(vectors.row(point));
  }
}

Neighbours nearest_of_each_type(const RunContext& context, const HostMatrix& unit,
                                std::vector<PointRange> ranges) {
  std::erase_if(ranges, [](PointRange range) { return range.count == 0; });
  const Index each = std::max<Index>(kListedNeighbours / std::ssize(ranges), 1);
  std::vector<Neighbours> by_type;
  by_type.reserve(ranges.size());
  for (const PointRange range : ranges) by_type.push_back(nearest_points(context, unit, range, each));
  Neighbours all;
  for (Index point = 0; point < unit.rows; ++point) {
    for (const Neighbours& lists : by_type)
      all.values.insert(all.values.end(), lists[point].begin(), lists[point].end());
    all.end_list();
  }
  return all;
}

}  // namespace

Map make_map(const RunContext& context, const Model& model, const Topics& topics,
             std::span<const TypeId> types, const MapSettings& settings) {
  const RandomKey key{static_cast<std::uint64_t>(settings.seed)};
  Map map = choose_points(model, types, settings.max_points, key.fork(MapDraws::sample));
  if (map.nodes.empty()) return map;
  std::vector<Index> on_map(map.ranges.size());
  std::ranges::transform(map.ranges, on_map.begin(), &PointRange::count);
  map.lead = leading_type(model, on_map);
  const PointRange lead = map.ranges[map.lead];

  HostMatrix vectors = unit_vectors(model, map.nodes);
  context.reporter.progress("neighbours", 0, "");
  map.nearest = nearest_of_each_type(context, vectors, map.ranges);
  context.reporter.progress("neighbours", 0.5, "");
  for (const TypeId type : types) take_subjects(model, map, type, context.threads, vectors);
  turn_toward_lead(model, map, vectors);
  // Only lead points serve as neighbours, so no type can gather on its own.
  const Index k = std::clamp<Index>(lead.count / 10, 1, kLayoutNeighbours);
  const Neighbours neighbours = nearest_points(context, vectors, lead, k);
  context.reporter.progress("neighbours", 1, "");

  const std::vector<Position> plane = principal_plane(context.backend, vectors);
  map.positions = lay_out(context, neighbours, plane, key.fork(MapDraws::layout));
  if (k >= kMeasuredNeighbours)
    map.quality = {kept_neighbours(neighbours, map.positions, lead),
                   kept_neighbours(neighbours, plane, lead)};

  map.topics = {topics.type, topics.all};
  map.labels = labels_of(model, topics);
  const std::vector<TopicId> subtopics = subtopics_of_nodes(model, topics);
  for (const NodeId node : map.nodes) map.subtopics.push_back(subtopics[node]);
  map.regions = regions_of(topics, map.subtopics, map.positions);
  return map;
}

}  // namespace carl
