#include "core/map/groups.h"

#include "core/model/node_facts.h"
#include "core/topics/votes.h"

namespace carl {
namespace {

/// A type that is no hub still groups others if they outnumber it by this much.
constexpr Index kMinGroupSize = 20;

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

std::vector<std::int32_t> groups_of(const Model& model, TypeId by) {
  const NodeTypes& types = model.types;
  std::vector<Vote> direct;
  for_each_link(model, [&](NodeId node, NodeId neighbour, const Edge& edge) {
    if (types.type_of(neighbour) == by) direct.push_back({node, types.row_of(neighbour), edge.weight});
  });
  std::vector<std::int32_t> groups = elect(std::move(direct), types.nodes());

  const std::vector<bool> related = types_related_to(model, by);
  std::vector<Vote> indirect;
  for_each_link(model, [&](NodeId node, NodeId neighbour, const Edge& edge) {
    if (!related[types.type_of(node)] && groups[neighbour] >= 0)
      indirect.push_back({node, groups[neighbour], edge.weight});
  });
  std::ranges::transform(groups, elect(std::move(indirect), types.nodes()), groups.begin(), std::ranges::max);
  for (Row row{}; row < types.count(by); ++row) groups[types.node(by, row)] = row;
  return groups;
}

}  // namespace carl
