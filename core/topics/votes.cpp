#include "core/topics/votes.h"

#include "core/model/node_facts.h"

namespace carl {

std::vector<std::int32_t> elect(std::vector<Vote> votes, Index nodes) {
  std::vector<std::int32_t> groups(nodes, -1);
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
  return groups;
}

std::vector<TopicId> subtopics_of_nodes(const Model& model, const Topics& topics) {
  constexpr int kMostSteps = 3;
  std::vector<TopicId> subtopics(model.types.nodes(), kNoTopic);
  std::ranges::copy(topics.subtopic_of, subtopics.begin() + model.types.first(topics.type));
  for (int step = 0; step < kMostSteps; ++step) {
    std::vector<Vote> votes;
    for_each_link(model, [&](NodeId node, NodeId neighbour, const Edge& edge) {
      if (subtopics[node] == kNoTopic && subtopics[neighbour] != kNoTopic)
        votes.push_back({node, subtopics[neighbour], edge.weight});
    });
    std::vector<Vote> broad_votes = votes;
    for (Vote& vote : broad_votes) vote.group = topics.broad(vote.group);
    const std::vector<TopicId> broad = elect(std::move(broad_votes), model.types.nodes());
    std::erase_if(votes, [&](const Vote& vote) { return topics.broad(vote.group) != broad[vote.node]; });
    for (std::size_t node = 0; const TopicId elected : elect(std::move(votes), model.types.nodes())) {
      if (elected != kNoTopic) subtopics[node] = elected;
      ++node;
    }
  }
  return subtopics;
}

}  // namespace carl
