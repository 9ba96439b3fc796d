#include "sampler/route.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kernels/error.h"

namespace carl {
namespace {

/// A relation as a meta-path names it. An empty name stands for any.
struct Link {
  std::string name;
  bool forward = true;
  bool backward = true;

  explicit Link(const std::string& item = "") {
    const bool left = item.starts_with('<');
    const bool right = item.ends_with('>');
    name = item.substr(left ? 1 : 0, item.size() - (left ? 1 : 0) - (right ? 1 : 0));
    forward = right || !left;
    backward = left || !right;
  }

  [[nodiscard]] bool allows(const Adjacency& edges) const {
    return (name.empty() || same_name(name, edges.relation())) && (edges.reversed() ? backward : forward);
  }
};

bool is_marked(const std::string& item) {
  return (item.starts_with('<') || item.ends_with('>')) && item.find_first_not_of("<>") != std::string::npos;
}

bool names_relation(const Graph& graph, const std::string& item) {
  bool relation = false;
  for (TypeId type = 0; type < graph.types().size(); ++type) {
    if (same_name(item, graph.types().name(type))) return false;
    for (const Adjacency& edges : graph.leaving(type)) relation |= same_name(item, edges.relation());
  }
  return relation || is_marked(item);
}

/// For a step that named a relation in vain, what it could have named.
std::string choices(const Graph& graph, TypeId from, TypeId to) {
  std::vector<std::string> links;
  for (const Adjacency& edges : graph.leaving(from)) {
    if (edges.to() == to) links.push_back(edges.reversed() ? '<' + edges.relation() : edges.relation() + '>');
  }
  return links.empty() ? "" : fmt::format("; it has {}", fmt::join(links, ", "));
}

}  // namespace

Route random_route(const Graph& graph, const std::vector<TypeId>& avoided) {
  const auto allowed = [&](TypeId type) { return std::ranges::count(avoided, type) == 0; };
  Route route;
  for (TypeId type = 0; type < graph.types().size(); ++type) {
    Route::State& state = route.states.emplace_back(Route::State{type, {}});
    for (const Adjacency& edges : graph.leaving(type)) {
      if (allowed(type) && allowed(edges.to())) state.moves.push_back({&edges, edges.to()});
    }
  }
  return route;
}

Route metapath_route(const Graph& graph, const MetaPath& path) try {
  const NodeTypes& types = graph.types();
  std::vector<TypeId> stops;
  std::vector<Link> links;  // one after each stop
  for (std::size_t i = 0; i < path.size(); ++i) {
    if (!names_relation(graph, path[i])) {
      stops.push_back(types.find(path[i]));
      links.emplace_back();
    } else if (i == 0 || i + 1 == path.size() || !links.back().name.empty()) {
      throw InputError(fmt::format("the relation {} must stand between two types", path[i]));
    } else {
      links.back() = Link(path[i]);
    }
  }
  if (stops.size() < 2 || stops.front() != stops.back())
    throw InputError("it must be a cycle, ending on the type that it starts with");

  const int steps = static_cast<int>(stops.size()) - 1;
  Route route;
  for (int step = 0; step < steps; ++step) {
    const TypeId from = stops[step];
    const TypeId to = stops[step + 1];
    Route::State& state = route.states.emplace_back(Route::State{from, {}});
    for (const Adjacency& edges : graph.leaving(from)) {
      if (edges.to() == to && links[step].allows(edges)) state.moves.push_back({&edges, (step + 1) % steps});
    }
    if (state.moves.empty()) {
      throw InputError(fmt::format("step {} goes from {} to {}, and the network has no such edge{}", step + 1,
                                   types.name(from), types.name(to), choices(graph, from, to)));
    }
  }
  return route;
} catch (const InputError& error) {
  throw InputError(fmt::format("meta-path {}: {}", to_string(path), error.what()));
}

std::string to_string(const MetaPath& path) {
  const bool initials = std::ranges::all_of(path, [](const std::string& name) { return name.size() == 1; });
  if (std::ranges::any_of(path, is_marked)) return fmt::format("[{}]", fmt::join(path, ", "));
  return fmt::format("{}", fmt::join(path, initials ? "" : "-"));
}

}  // namespace carl
