#include "core/train/walk_plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "core/model/ages.h"
#include "core/model/streams.h"
#include "kernels/error.h"
#include "sampler/derived_paths.h"
#include "sampler/hubs.h"

namespace carl {
namespace {

Walks make_walks(const Graph& graph, const Model& model, std::span<const float> emphasis = {}) {
  const Config::Walking& settings = model.config.walks;
  std::vector<Route> routes;
  for (const MetaPath& path : *settings.metapaths) {
    routes.push_back(metapath_route(graph, path));
    routes.back().share = static_cast<float>(settings.metapath_share / std::ssize(*settings.metapaths));
  }
  if (settings.kind != WalkKind::metapath) {
    routes.push_back(random_route(graph, model.hubs));
    routes.back().share = static_cast<float>(1 - settings.metapath_share);
  }
  return {
      graph,
      std::move(routes),
      {static_cast<int>(settings.length), settings.per_node, settings.start_power, settings.p, settings.q},
      stream_key(model.config, Draws::walks),
      emphasis};
}

void choose_hubs(const Graph& graph, Model& model) {
  std::optional<std::vector<std::string>>& names = model.config.walks.hubs;
  if (!names) model.hubs = find_hub_types(graph);
  // A hub's vector comes from its visitors alone, which would waste its content.
  std::erase_if(model.hubs, [&](TypeId type) { return model.has_content(type); });
  for (const std::string& name : names.value_or(std::vector<std::string>{})) {
    const TypeId type = model.types.find(name);
    if (model.has_content(type))
      throw InputError(fmt::format("walks.hubs names {}, whose text or features would then go unused", name));
    if (!model.is_hub(type)) model.hubs.push_back(type);
  }
  std::ranges::sort(model.hubs);
  names.emplace();
  for (const TypeId hub : model.hubs) names->push_back(model.types.name(hub));
}

/// To and fro along each relation that joins two types, hubs aside.
std::vector<MetaPath> alternating_paths(const Model& model) {
  std::vector<MetaPath> paths;
  for (const Relation& relation : model.relations) {
    if (relation.edges.empty() || relation.from == relation.to || model.is_hub(relation.from) ||
        model.is_hub(relation.to))
      continue;
    const auto [first, second] = std::minmax(relation.from, relation.to);
    const MetaPath path{model.types.name(first), model.types.name(second), model.types.name(first)};
    if (std::ranges::count(paths, path) == 0) paths.push_back(path);
  }
  return paths;
}

std::vector<MetaPath> followable(const Graph& graph, const std::vector<MetaPath>& paths, Reporter& reporter) {
  std::vector<MetaPath> kept;
  for (const MetaPath& path : paths) {
    try {
      metapath_route(graph, path);
      kept.push_back(path);
    } catch (const InputError& error) {
      reporter.warn(fmt::format("dropped the default {}", error.what()));
    }
  }
  return kept;
}

/// Whether the meta-paths are the preset's, and this network can follow none of them.
bool has_unfit_preset_paths(const Graph& graph, const Config& config) {
  const auto& paths = config.walks.metapaths;
  Reporter quiet;
  return paths && paths == load_config({{}, config.preset}).walks.metapaths &&
         followable(graph, *paths, quiet).empty();
}

void warn_of_unwalked_types(const Graph& graph, const Model& model, Reporter& reporter) {
  if (model.config.walks.kind != WalkKind::metapath) return;
  std::vector<bool> walked(model.types.size());
  for (const MetaPath& path : *model.config.walks.metapaths) {
    for (const Route::State& state : metapath_route(graph, path).states) walked[state.type] = true;
  }
  for (TypeId type = 0; type < model.types.size(); ++type) {
    if (walked[type] || model.is_hub(type) || graph.leaving(type).empty()) continue;
    reporter.warn(fmt::format("no meta-path visits the type {}, so training does not see its nodes",
                              model.types.name(type)));
  }
}

void choose_half_life(Model& model, Reporter& reporter) {
  std::optional<double>& half_life = model.config.walks.half_life;
  if (half_life == 0) return;
  const Ages ages(model.relations);
  const double age = ages.median_age();
  const double fitting = ages.fitting_half_life();
  if (!half_life) {
    half_life = fitting;
    if (fitting > Ages::kShortestHalfLife)
      reporter.note(fmt::format(
          "  half of the edges are {:.0f} years old or more, so walks.half_life is {:g}", age, fitting));
  } else if (age > 6 * *half_life) {
    reporter.warn(
        fmt::format("half of the edges are {:.0f} years old or more, and weigh almost nothing under "
                    "walks.half_life={:g}; unless only recent ones matter, give --set walks.half_life={:g}",
                    age, *half_life, fitting));
  }
}

}  // namespace

void drop_unfit_metapaths(Model& model) {
  auto& paths = model.config.walks.metapaths;
  const auto is_empty = [](const Relation& relation) { return relation.edges.empty(); };
  if (!paths || std::ranges::none_of(model.relations, is_empty)) return;
  Reporter quiet;
  paths = followable(Graph(model.types, model.relations), *paths, quiet);
}

Index choose_walks(const std::vector<MetaPath>& defaults, Model& model, int threads, Reporter& reporter) try {
  if (!model.has_edges()) {
    throw InputError(defaults.empty()
                         ? "the data has no edges to learn from: data.edges gives none"
                         : "the data has no edges to learn from: no paper has an author, a venue "
                           "or a citation of another");
  }
  Config::Walking& settings = model.config.walks;
  const Graph graph(model.types, model.relations, {}, threads);
  choose_hubs(graph, model);
  if (defaults.empty() && has_unfit_preset_paths(graph, model.config)) settings.metapaths.reset();
  if (settings.kind == WalkKind::random) {
    if (settings.metapaths && !settings.metapaths->empty())
      reporter.warn("walks.metapaths is not used, as walks.kind is random");
    settings.metapaths.emplace();
  } else if (!settings.metapaths && settings.kind == WalkKind::mixed) {
    settings.metapaths = alternating_paths(model);
  } else if (!settings.metapaths) {
    settings.metapaths = defaults.empty() ? derive_metapaths(graph) : followable(graph, defaults, reporter);
  }

  const Index walkers = make_walks(graph, model).round_size();
  if (walkers == 0)
    throw InputError("no walk can start: give other walks.metapaths or walks.hubs, or set walks.kind=random");
  std::vector<std::string> kinds;
  if (settings.kind != WalkKind::metapath) kinds.emplace_back("random");
  for (const MetaPath& path : *settings.metapaths) kinds.push_back(to_string(path));
  reporter.note(fmt::format("Walks: {}; from {} of the {} nodes", fmt::join(kinds, ", "), walkers,
                            model.types.nodes()));
  if (!model.hubs.empty())
    reporter.note(fmt::format("  hub types, which are fitted last: {}", fmt::join(*settings.hubs, ", ")));
  warn_of_unwalked_types(graph, model, reporter);
  choose_half_life(model, reporter);
  if (2 * walkers < model.types.nodes()) {
    reporter.warn(
        fmt::format("only {} of the {} nodes are on any walk, so there is little to learn from: the others "
                    "have no edge that walks follow",
                    walkers, model.types.nodes()));
  }
  return walkers;
} catch (const InputError& error) {
  throw NoWalks(error.what());
}

Graph aged_graph(const Model& model, double half_life, int threads) {
  const Ages ages(model.relations);
  return {model.types, model.relations,
          [&](int r, Index i) { return ages.weigh(model.relations[r].edges[i], half_life); }, threads};
}

WalkPlan::WalkPlan(const Model& model, int threads, std::span<const float> emphasis)
    : graph(aged_graph(model, model.half_life(), threads)),
      walks(make_walks(graph, model, emphasis)),
      visits(count_visits(walks, threads)) {}

}  // namespace carl
