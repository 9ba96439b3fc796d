#include "core/search/neighbourhood.h"

#include <fmt/format.h>

#include "core/model/distinct.h"
#include "core/network/node_records.h"
#include "core/text/strings.h"

namespace carl {
namespace {

std::string with_capital(std::string text) {
  text.front() = static_cast<char>(std::toupper(text.front()));
  return text;
}

std::string heading_of_arc(const ModelIndex& index, ArcId id) {
  const Model& model = index.model();
  const Arc& arc = index.arcs()[id];
  if (model.is_citation(relation_of(id))) {
    if (is_reversed(id)) return "Cited by";
    return arc.to == model.outside ? "Cites outside works" : "Cites";
  }
  const std::string& relation = model.relations[relation_of(id)].name;
  if (arc.from == arc.to)
    return fmt::format("{} ({})", with_capital(relation), is_reversed(id) ? "incoming" : "outgoing");
  const std::string& type = model.types.name(arc.to);
  const std::string noun = with_capital(arc.most_links > 1 ? plural_of(type) : type);
  return has_parallel_arc(index.arcs(), id) ? fmt::format("{} ({})", noun, relation) : noun;
}

/// Those that share more come first, then newer documents, and then the better linked.
void sort_for_a_reader(const ModelIndex& index, NeighbourList& list) {
  const bool are_documents = index.is_document(list.type);
  std::ranges::stable_sort(list.neighbours, std::greater{}, [&](const ListedNode& one) {
    const NodeHistory& history = index.histories()[one.node];
    return std::tuple(one.shared, are_documents ? history.last_year() : std::nullopt, history.links);
  });
}

NeighbourList neighbours_along(const ModelIndex& index, ArcId id, Row row) {
  const Model& model = index.model();
  const Arc& arc = index.arcs()[id];
  std::vector<Row> rows;
  std::ranges::transform(arc.links[row], std::back_inserter(rows), &Link::to);
  sort_distinct(rows);

  NeighbourList list{heading_of_arc(index, id), id, arc.to};
  const std::string_view byline = entry_of(model.nodes[arc.from].bylines, row);
  if (!byline.empty() && model.types.name(arc.to) == kAuthorType) {
    for (const auto& [author, mention] : in_byline_order(byline, rows, model.nodes[arc.to]))
      list.neighbours.push_back({model.types.node(arc.to, author)});
    return list;
  }
  for (const Row other : rows) list.neighbours.push_back({model.types.node(arc.to, other)});
  sort_for_a_reader(index, list);
  return list;
}

/// Those that share a neighbour of the type `through`.
NeighbourList partners_through(const ModelIndex& index, TypeId type, Row row, TypeId through) {
  const NodeTypes& types = index.model().types;
  std::map<Row, Index> shared;
  for (const Row middle : index.arcs().neighbours(type, row, through)) {
    for (const Row partner : index.arcs().neighbours(through, middle, type)) ++shared[partner];
  }
  shared.erase(row);

  NeighbourList list{"Co-authors", {}, type};
  if (types.name(type) != kAuthorType || types.name(through) != kPaperType)
    list.heading = fmt::format("{} with {} in common", with_capital(plural_of(types.name(type))),
                               plural_of(types.name(through)));
  for (const auto& [partner, count] : shared) list.neighbours.push_back({types.node(type, partner), count});
  sort_for_a_reader(index, list);
  return list;
}

}  // namespace

std::vector<NeighbourList> neighbour_lists(const ModelIndex& index, NodeId node) {
  const NodeTypes& types = index.model().types;
  const TypeId type = types.type_of(node);
  const Row row = types.row_of(node);
  std::vector<NeighbourList> lists;
  for (const ArcId arc : index.arcs().leaving(type)) lists.push_back(neighbours_along(index, arc, row));
  const bool has_partners = !index.is_document(type) && !index.is_hub(type);
  for (TypeId through = 0; has_partners && through < types.size(); ++through) {
    if (through != type && !index.is_hub(through))
      lists.push_back(partners_through(index, type, row, through));
  }
  std::erase_if(lists, [](const NeighbourList& list) { return list.neighbours.empty(); });
  return lists;
}

std::map<YearAndTopic, Index> topics_by_year(const ModelIndex& index, NodeId node) {
  const NodeTypes& types = index.model().types;
  const Topics& topics = index.topics();
  std::map<YearAndTopic, Index> counts;
  if (types.type_of(node) == topics.type) return counts;
  for (const Row row : index.arcs().neighbours(types.type_of(node), types.row_of(node), topics.type)) {
    const TopicId topic = topics.broad(topics.subtopic_of[row]);
    const std::optional<int> year = index.histories()[types.node(topics.type, row)].last_year();
    if (topic != kNoTopic) ++counts[{year, topic}];
  }
  return counts;
}

}  // namespace carl
