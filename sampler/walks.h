// A corpus of walks that is never stored: walk number i is a function of the key and i.
#pragma once

#include <vector>

#include "sampler/route.h"

namespace carl {

struct WalkSettings {
  int length = 30;      ///< in nodes
  Index per_node = 10;  ///< numbers past the corpus's size go round again
  /// At 0 every node starts a walk in each round. Above, starts are drawn by (sum of edge weights)^power.
  double start_power = 0;
  double p = 1;  ///< node2vec: stepping back is 1/p times as likely
  double q = 1;  ///< node2vec: leaving the previous node's neighbourhood is 1/q times as likely
};

struct WalkList {
  std::vector<NodeId> nodes;          ///< one walk after another
  std::vector<std::int32_t> offsets;  ///< where each starts, and the end

  [[nodiscard]] Index size() const { return std::ssize(offsets) - 1; }
  std::span<NodeId> operator[](Index i) { return {nodes.data() + offsets[i], nodes.data() + offsets[i + 1]}; }
};

class Walks {
 public:
  /// `emphasis`, if given, has a positive factor for each node on its chance of starting a walk.
  Walks(const Graph& graph, std::vector<Route> routes, const WalkSettings& settings, RandomKey key,
        std::span<const float> emphasis = {});
  /// The graph is saved apart from its walks.
  Walks(const Graph& graph, ArrayReader& file);
  void save(ArrayWriter& file) const;

  [[nodiscard]] const Graph& graph() const { return *graph_; }
  /// The number of nodes that some route can leave. The others are on no walk.
  [[nodiscard]] Index round_size() const { return std::ssize(starts_); }
  [[nodiscard]] Index size() const { return round_size() * settings_.per_node; }
  [[nodiscard]] int length() const { return settings_.length; }

  /// Replaces `out` by the walks `first` to `first + count - 1`. Each has two or more nodes, and ends early
  /// at a dead end. They advance side by side, so that they wait for memory together.
  void list(Index first, Index count, WalkList& out) const;

 private:
  struct Place {
    const Route* route = nullptr;
    int state = 0;
  };

  struct Walker;

  void advance(std::vector<Walker>& walkers) const;
  NodeId start(Index number, Random& random) const;
  Place enter(NodeId node, Random& random) const;
  [[nodiscard]] double bias(NodeId previous, NodeId next) const;

  const Graph* graph_;
  std::vector<Route> routes_;
  WalkSettings settings_;
  RandomKey key_;
  Array<NodeId> starts_;  ///< shuffled
  AliasTable weighted_starts_;
};

/// How often each node is on the first `walks` walks.
struct Visits {
  Index walks = 0;
  std::vector<std::int64_t> places;         ///< every appearance
  std::vector<std::int64_t> walks_through;  ///< once a walk
};

/// A first pass over whole rounds of walks, enough of them to estimate every node's frequency.
Visits count_visits(const Walks& walks, int threads);

}  // namespace carl
