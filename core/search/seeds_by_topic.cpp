#include "core/search/seeds_by_topic.h"

#include "core/topics/votes.h"

namespace carl {
namespace {

/// Its own, or else the commonest among its neighbours.
TopicId broad_topic_of(const ModelIndex& index, TypeId type, Row row) {
  const Topics& topics = index.topics();
  if (type == topics.type) return topics.broad(topics.subtopic_of[row]);
  std::vector<Vote> votes;
  for (const ArcId arc : index.arcs().leaving(type)) {
    if (index.arcs()[arc].to != topics.type) continue;
    for (const Link& link : index.arcs()[arc].links[row])
      votes.push_back({NodeId{}, topics.broad(topics.subtopic_of[link.to]), link.weight});
  }
  return elect(std::move(votes), 1).front();
}

}  // namespace

std::vector<std::vector<NodeId>> seeds_by_topic(const ModelIndex& index, const Query& query, Index k) {
  const Seed& seed = query.seeds.front();
  if (query.seeds.size() > 1 || seed.form != Form::node || seed.rows.size() < 2) return {};
  std::map<TopicId, std::vector<NodeId>> by_topic;
  for (const Row row : seed.rows)
    by_topic[broad_topic_of(index, seed.type, row)].push_back(index.model().types.node(seed.type, row));
  std::vector<std::vector<NodeId>> parts;
  for (auto& [topic, nodes] : by_topic) {
    const bool earns_half_a_place = 2 * k * std::ssize(nodes) >= std::ssize(seed.rows);
    if (earns_half_a_place) parts.push_back(std::move(nodes));
  }
  if (parts.size() < 2) parts.clear();
  return parts;
}

}  // namespace carl
