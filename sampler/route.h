// The rules that walks follow. A random walk and a meta-path are both small state machines.
#pragma once

#include <string>
#include <vector>

#include "sampler/graph.h"

namespace carl {

/// Type names or initials, the last equal to the first: {"A", "P", "A"}. Between two types may stand the
/// relation to follow: `cites>` along its edges, `<cites` against them, or `<cites>` either way, which needs
/// no marks unless a type has the same name.
using MetaPath = std::vector<std::string>;

/// Points into the graph that it was made for. A walk may start in any state of its first node's type.
struct Route {
  struct Move {
    const Adjacency* edges = nullptr;
    int next = 0;
  };
  struct State {
    TypeId type = 0;
    std::vector<Move> moves;
  };

  std::vector<State> states;
  float share = 1;  ///< of the walks from a node, among the routes that can leave it
};

/// Steps to any neighbour that is not of an avoided type.
Route random_route(const Graph& graph, const std::vector<TypeId>& avoided = {});

/// Follows a cycle of types, along every relation that joins them and in both directions, unless it names
/// one. Throws InputError, naming the step, if the network cannot follow it.
Route metapath_route(const Graph& graph, const MetaPath& path);

std::string to_string(const MetaPath& path);

}  // namespace carl
