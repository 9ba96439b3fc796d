#include "sampler/route.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kernels/error.h"

namespace carl {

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
  if (path.size() < 2 || types.find(path.front()) != types.find(path.back())) {
    throw InputError("it must be a cycle, ending on the type that it starts with");
  }
  const int steps = static_cast<int>(path.size()) - 1;
  Route route;
  for (int step = 0; step < steps; ++step) {
    const TypeId from = types.find(path[step]);
    const TypeId to = types.find(path[step + 1]);
    Route::State& state = route.states.emplace_back(Route::State{from, {}});
    for (const Adjacency& edges : graph.leaving(from)) {
      if (edges.to() == to) state.moves.push_back({&edges, (step + 1) % steps});
    }
    if (state.moves.empty()) {
      throw InputError(fmt::format("step {} goes from {} to {}, and the network has no such edge", step + 1,
                                   types.name(from), types.name(to)));
    }
  }
  return route;
} catch (const InputError& error) {
  throw InputError(fmt::format("meta-path {}: {}", to_string(path), error.what()));
}

std::string to_string(const MetaPath& path) {
  const bool initials = std::ranges::all_of(path, [](const std::string& name) { return name.size() == 1; });
  return fmt::format("{}", fmt::join(path, initials ? "" : "-"));
}

}  // namespace carl
