#include "core/map/groups.h"

#include "core/model/node_facts.h"

namespace carl {
namespace {

/// A type that is no hub still groups others if they outnumber it by this much.
constexpr Index kMinGroupSize = 20;

struct Vote {
  NodeId node;
  Row group;
  float weight;

  auto operator<=>(const Vote&) const = default;
};

/// Gives each voting node its heaviest group; the lower row wins a tie.
void elect(std::vector<Vote> votes, std::vector<Row>& groups) {
  std::ranges::sort(votes);
  float sum = 0;
  float best = 0;
  for (std::size_t i = 0; i < votes.size(); ++i) {
    const bool same_node = i > 0 && votes[i - 1].node == votes[i].node;
    sum = votes[i].weight + (same_node && votes[i - 1].group == votes[i].group ? sum : 0);
    if (same_node && sum <= best) continue;
    best = sum;
    groups[votes[i].node] = votes[i].group;
  }
}

std::vector<bool> types_related_to(const Model& model, TypeId type) {
  std::vector<bool> related(model.types.size());
  for (const Relation& relation : model.relations) {
    if (relation.from == type) related[relation.to] = true;
    if (relation.to == type) related[relation.from] = true;
  }
  return related;
}

}  // namespace

std::vector<TypeId> grouping_types(const Model& model) {
  std::vector<TypeId> found;
  for (TypeId type = 0; type < model.types.size(); ++type) {
    const std::vector<bool> related = types_related_to(model, type);
    Index most = 0;
    for (TypeId other = 0; other < model.types.size(); ++other) {
      if (related[other]) most = std::max<Index>(most, model.types.count(other));
    }
    const Index count = model.types.count(type);
    if (count > 0 && type != model.outside && (model.is_hub(type) || count * kMinGroupSize <= most))
      found.push_back(type);
  }
  return found;
}

std::vector<Row> groups_of(const Model& model, TypeId by) {
  const NodeTypes& types = model.types;
  std::vector<Row> groups(types.nodes(), kNoRow);
  std::vector<Vote> direct;
  for_each_link(model, [&](NodeId node, NodeId neighbour, const Edge& edge) {
    if (types.type_of(neighbour) == by) direct.push_back({node, types.row_of(neighbour), edge.weight});
  });
  elect(std::move(direct), groups);

  const std::vector<bool> related = types_related_to(model, by);
  std::vector<Vote> indirect;
  for_each_link(model, [&](NodeId node, NodeId neighbour, const Edge& edge) {
    if (!related[types.type_of(node)] && groups[neighbour] != kNoRow)
      indirect.push_back({node, groups[neighbour], edge.weight});
  });
  elect(std::move(indirect), groups);
  for (Row row{}; row < types.count(by); ++row) groups[types.node(by, row)] = row;
  return groups;
}

}  // namespace carl
