#include "eval/leak.h"

#include <fmt/format.h>

#include "core/model/node_facts.h"
#include "kernels/error.h"

namespace carl::eval {
namespace {

/// For each of the model's nodes, the node of `network` with its type and id.
std::vector<NodeId> match_nodes(const Model& model, const Network& network) {
  std::vector<NodeId> nodes(model.types.nodes(), kNoNode);
  for (TypeId type = 0; type < model.types.size(); ++type) {
    if (std::ranges::count(network.types.names(), model.types.name(type)) == 0) continue;
    const TypeId theirs = network.types.find(model.types.name(type));
    auto node = nodes.begin() + model.types.first(type);
    for (const Row row : match_rows(model.nodes[type].ids, network.nodes[theirs].ids))
      *node++ = row < 0 ? kNoNode : network.types.node(theirs, row);
  }
  return nodes;
}

/// The pairs that a relation of this name links or, where the model names its relations otherwise, that any
/// does.
class LinkedPairs {
 public:
  LinkedPairs(const NodeTypes& types, const std::vector<Relation>& relations, const std::string& name) {
    const bool known = std::ranges::count(relations, name, &Relation::name) > 0;
    for (const Relation& relation : relations) {
      if (known && relation.name != name) continue;
      for (const Edge& edge : relation.edges) pairs_.push_back(key(types.ends(relation, edge)));
    }
    std::ranges::sort(pairs_);
  }

  [[nodiscard]] bool has(NodeId a, NodeId b) const { return std::ranges::binary_search(pairs_, key({a, b})); }

 private:
  using Ends = std::pair<NodeId, NodeId>;
  static Ends key(Ends ends) { return std::minmax(ends.first, ends.second); }

  std::vector<Ends> pairs_;
};

class Inspector {
 public:
  Inspector(const Model& model, const TestSet& test)
      : model_(model), split_(test.split), nodes_(match_nodes(model, split_.later)), allowed_(nodes_.size()) {
    const auto of_new_authors = [](const Ranking& ranking) {
      return ranking.asking.source == Source::first_year;
    };
    if (test.link || !std::ranges::all_of(test.rankings, of_new_authors)) return;
    const std::vector<NodeId> given = match_nodes(model, test.first_year);
    for (NodeId node{}; node < std::ssize(given); ++node)
      allowed_[node] = given[node] != kNoNode && is_new(node);
  }

  /// Describes the first node of the test, if there is one. A node with no time is dated by its edges, so it
  /// is not new to a model that read more of the past.
  [[nodiscard]] std::optional<std::string> find_node() const {
    std::vector<bool> has_early_edge(nodes_.size());
    for (const Relation& relation : model_.relations) {
      for (const Edge& edge : relation.edges) {
        if (!is_earlier(edge.time)) continue;
        const auto [from, to] = model_.types.ends(relation, edge);
        has_early_edge[from] = has_early_edge[to] = true;
      }
    }
    for (NodeId node{}; node < model_.types.nodes(); ++node) {
      const bool later =
          nodes_[node] == kNoNode
              ? is_later(time_of(model_, node))
              : is_new(node) && (is_later(time_of(split_.later, nodes_[node])) || !has_early_edge[node]);
      if (later && !allowed_[node]) return describe(node);
    }
    return {};
  }

  [[nodiscard]] std::optional<std::string> find_edge() const {
    for (const Relation& relation : model_.relations) {
      if (relation.to == model_.outside) continue;  // those edges are of papers that the model has
      const LinkedPairs past(split_.later.types, split_.past.relations, relation.name);
      const LinkedPairs later(split_.later.types, split_.later.relations, relation.name);
      for (const Edge& edge : relation.edges) {
        const auto [from, to] = model_.types.ends(relation, edge);
        if (allowed_[from] || allowed_[to] || is_earlier(edge.time)) continue;
        // A time just before the split may be the same float.
        const bool seen = past.has(nodes_[from], nodes_[to])
                              ? is_later(edge.time) && edge.time != *split_.start
                              : is_later(edge.time) || later.has(nodes_[from], nodes_[to]);
        if (seen)
          return fmt::format("the edge of {} from {} to {}", relation.name, describe(from), describe(to));
      }
    }
    return {};
  }

 private:
  template <class Holder>
  static float time_of(const Holder& network, NodeId node) {
    return network.nodes[network.types.type_of(node)].times[network.types.row_of(node)];
  }

  // With no time, or no split by time, neither holds.
  [[nodiscard]] bool is_earlier(float time) const { return split_.start && time < *split_.start; }
  [[nodiscard]] bool is_later(float time) const { return split_.start && time >= *split_.start; }

  [[nodiscard]] bool is_new(NodeId node) const {
    const TypeId type = split_.later.types.type_of(nodes_[node]);
    return !split_.is_old(type, split_.later.types.row_of(nodes_[node]));
  }

  [[nodiscard]] std::string describe(NodeId node) const {
    return fmt::format("the {} '{}'", model_.types.name(model_.types.type_of(node)), id_of(model_, node));
  }

  const Model& model_;
  const Split& split_;
  std::vector<NodeId> nodes_;  ///< of split_.later
  std::vector<bool> allowed_;
};

}  // namespace

void refuse_if_it_saw_the_test(const Model& model, const std::string& name, const TestSet& test) {
  const Inspector inspector(model, test);
  std::optional<std::string> found = inspector.find_node();
  if (!found) found = inspector.find_edge();
  if (!found) return;
  if (!test.split.start) {
    throw InputError(fmt::format(
        "{} saw the held-out edges: it holds {}. Train on what `carl_eval split` writes for these "
        "flags, or give --split for a test by time",
        name, *found));
  }
  throw InputError(
      fmt::format("{} saw the test years: it holds {}, from {} or later. Train with --set data.before={}",
                  name, *found, *test.split.start, *test.split.data.before));
}

}  // namespace carl::eval
