#include "eval/random.h"
#include "eval/split.h"

namespace carl::eval {
namespace {

using Ends = std::pair<NodeId, NodeId>;

/// In rising order, so that an edge and its reverse are one pair.
Ends ends_of(const NodeTypes& types, const Relation& relation, const Edge& edge) {
  const auto [from, to] = types.ends(relation, edge);
  return {std::min(from, to), std::max(from, to)};
}

/// The distinct pairs that a relation links, in order. An edge from a node to itself links none.
std::vector<Ends> linked_pairs(const NodeTypes& types, const Relation& relation) {
  std::vector<Ends> pairs;
  for (const Edge& edge : relation.edges) {
    const Ends ends = ends_of(types, relation, edge);
    if (ends.first != ends.second && edge.weight > 0) pairs.push_back(ends);
  }
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  return pairs;
}

/// Up to `percent` of the pairs, in order. `degrees` counts the pairs that each node has left.
std::vector<Ends> choose(std::vector<Ends> pairs, Index percent, Random random, std::vector<Index>& degrees) {
  const Index wanted = std::ssize(pairs) * percent / 100;
  std::vector<Ends> chosen;
  while (!pairs.empty() && std::ssize(chosen) < wanted) {
    std::swap(pairs[random.below(static_cast<std::uint32_t>(pairs.size()))], pairs.back());
    const auto [a, b] = pairs.back();
    pairs.pop_back();
    if (degrees[a] < 2 || degrees[b] < 2) continue;
    --degrees[a];
    --degrees[b];
    chosen.emplace_back(a, b);
  }
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace

void hold_out(const TestOptions& options, Split& split) {
  const NodeTypes& types = split.later.types = split.past.types;
  split.later.nodes = split.past.nodes;
  split.later.corpus.texts.offsets.resize(types.nodes() + 1);

  std::vector<Index> degrees(types.nodes());
  for (const Relation& relation : split.past.relations) {
    split.later.relations.push_back({relation.name, relation.from, relation.to, {}});
    for (const auto& [a, b] : linked_pairs(types, relation)) {
      ++degrees[a];
      ++degrees[b];
    }
  }
  for (const int r : find_relations(split.past, options.relations)) {
    Relation& relation = split.past.relations[r];
    const std::vector<Ends> held = choose(linked_pairs(types, relation), options.held_percent,
                                          random_for(options.seed, "hold out " + relation.name), degrees);
    const auto is_held = [&](const Edge& edge) {
      return std::ranges::binary_search(held, ends_of(types, relation, edge));
    };
    std::ranges::copy_if(relation.edges, std::back_inserter(split.later.relations[r].edges), is_held);
    std::erase_if(relation.edges, is_held);
  }
}

}  // namespace carl::eval
