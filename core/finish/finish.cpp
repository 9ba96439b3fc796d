#include "core/finish/finish.h"

#include "core/finish/hub_fit.h"
#include "core/finish/hub_pull.h"
#include "core/finish/propagation.h"
#include "core/model/ages.h"
#include "core/model/vector_math.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

/// Activity forgets faster than walks do: its half-life is this share of theirs.
constexpr double kActivityHalfLife = 2.0 / 3;
/// In units of finish.activity, the prior of a node with content is its rank. That of a node without content
/// is kTextlessPrior + kTextlessPriorPerRank * rank.
constexpr float kTextlessPrior = 1.2F;
constexpr float kTextlessPriorPerRank = 1.4F;

/// The edges that touch no hub, weighted by age; if asked, only those that touch a type without content.
Graph propagation_graph(const Model& model, const Ages& ages, bool textless_only, int threads) {
  return {model.types, model.relations,
          [&](int r, Index i) {
            const Relation& relation = model.relations[r];
            if (model.is_hub(relation.from) || model.is_hub(relation.to)) return 0.0F;
            const float weight = ages.weigh(relation.edges[i], model.half_life());
            if (!textless_only) return weight * neighbour_weight(model, relation.from, relation.to);
            return model.has_content(relation.from) && model.has_content(relation.to) ? 0 : weight;
          },
          threads};
}

void centre(const Model& model, std::span<const float> mean, std::span<float> vector) {
  const double share = model.config.finish.centre;
  if (inverse_length(vector) == 0 || share == 0) return;
  set_length(vector);
  add_scaled(vector, static_cast<float>(-share), mean);
  set_length(vector);
}

/// Adds each node's place in the spectral embedding to its vector. The fewer edges a node has, the less they
/// say, so a sparse network takes more of it.
void broaden(const RunContext& context, const Graph& graph, Model& model) {
  double ends = 0;
  double linked = 0;
  for (NodeId node{}; node < model.types.nodes(); ++node) {
    const double before = ends;
    for (const Adjacency& edges : graph.leaving(model.types.type_of(node)))
      ends += std::ssize(edges.neighbours(node));
    linked += ends > before ? 1 : 0;
  }
  if (ends == 0) return;
  const auto weight = static_cast<float>(model.config.finish.broaden * linked / ends);
  add_spectral_embedding(model, graph, weight, context.threads, model.vectors.own());
}

/// Turns `free` into the vectors that the loss saw, and `encoded` into those that propagation starts from.
void combine(const Config& config, int threads, TrainedVectors& parts) {
  const bool adds_id_embedding = config.adds_id_embedding();
  parallel_each(parts.free.rows, threads, [&](Index node) {
    const std::span<float> encoded = parts.encoded.row(node);
    const std::span<float> free = parts.free.row(node);
    const bool has_content = inverse_length(encoded) > 0;
    const float weight_beside_content = adds_id_embedding ? static_cast<float>(config.finish.free_weight) : 0;
    const float weight = has_content ? weight_beside_content : 1;
    for (Index i = 0; i < parts.free.cols; ++i) {
      const float whole = encoded[i] + (adds_id_embedding || !has_content ? free[i] : 0);
      encoded[i] += weight * free[i];
      free[i] = whole;
    }
  });
}

/// Gives the types without content their trained vectors, after their own rounds of propagation.
void finish_textless_types(const RunContext& context, const Ages& ages, Model& model) {
  const NodeTypes& types = model.types;
  const HostMatrix* source = &model.trained.all();
  HostMatrix propagated;
  if (const Index rounds = model.config.finish.textless_rounds; rounds > 0) {
    propagated = source->copy(context.threads);
    propagate(propagation_graph(model, ages, true, context.threads), rounds, context.threads, propagated);
    source = &propagated;
  }
  for (TypeId type = 0; type < types.size(); ++type) {
    if (model.has_content(type)) continue;
    std::ranges::copy(source->slice(types.first(type), types.count(type)),
                      model.vectors.own().values.begin() + types.first(type) * source->cols);
  }
}

/// The types that each have an axis of the popularity prior, in the order of the axes. There are none if they
/// would take over a quarter of a vector. The axes are the last, where the spectral start puts least.
std::vector<TypeId> types_with_axes(const Model& model) {
  std::vector<TypeId> types;
  for (TypeId type = 0; type < model.types.size() && model.config.finish.popularity > 0; ++type) {
    if (!model.is_hub(type)) types.push_back(type);
  }
  return 4 * std::ssize(types) <= model.config.model.dim ? types : std::vector<TypeId>();
}

/// A node's popularity lies along the axis of its own type, on which every other type has a constant. Along
/// one shared axis, the longer vectors of popular nodes would lose by normalising what they had gained.
void add_popularity_prior(const Model& model, TypeId type, float rank, std::span<float> vector) {
  const std::vector<TypeId> types = types_with_axes(model);
  if (types.empty()) return;
  const float constant = 1 / std::sqrt(std::max<float>(std::ssize(types) - 1, 1));
  for (std::size_t axis = 0; axis < types.size(); ++axis)
    vector.last(types.size())[axis] +=
        types[axis] == type ? static_cast<float>(model.config.finish.popularity) * rank : constant;
  set_length(vector);
}

}  // namespace

float edge_activity(const Model& model, const Ages& ages, const Edge& edge) {
  return ages.weigh(edge, kActivityHalfLife * model.half_life());
}

std::vector<float> node_activities(const Model& model, const Ages& ages) {
  std::vector<float> activity(model.types.nodes());
  for (const Relation& relation : model.relations) {
    if (model.is_hub(relation.from) || model.is_hub(relation.to)) continue;
    for (const Edge& edge : relation.edges) {
      const float weight = edge_activity(model, ages, edge);
      const auto [from, to] = model.types.ends(relation, edge);
      activity[from] += weight;
      activity[to] += weight;
    }
  }
  return activity;
}

std::vector<float> activity_ranks(const Model& model, const Ages& ages, int threads) {
  std::vector<float> activity = node_activities(model, ages);
  for (TypeId type = 0; type < model.types.size(); ++type) {
    const auto values = std::span(activity).subspan(model.types.first(type), model.types.count(type));
    std::vector<float> sorted(values.begin(), values.end());
    std::ranges::sort(sorted);
    parallel_each(std::ssize(values), threads,
                  [&](Index row) { values[row] = rank_among(model, sorted, values[row]); });
  }
  return activity;
}

float rank_among(const Model& model, std::span<const float> sorted, float value) {
  if (model.config.finish.popularity > 0) {
    const float largest = std::max(sorted.empty() ? 0 : sorted.back(), value);
    return largest > 0 ? std::log1p(value) / std::log1p(largest) : 0;
  }
  const auto ties = std::ranges::equal_range(sorted, value);
  return (ties.begin() - sorted.begin() + 0.5F * ties.size()) / std::max<Index>(std::ssize(sorted), 1);
}

// The common direction is (1, 1, ...). A linear model of the element-wise product of two vectors can read it
// from every coordinate, which it could not from one axis.

void remove_activity_prior(const Model& model, std::span<float> vector) {
  if (model.activity_prior() != 0) {
    const float along = std::accumulate(vector.begin(), vector.end(), 0.0F) / std::ssize(vector);
    for (float& value : vector) value -= along;
  }
  std::ranges::fill(vector.last(types_with_axes(model).size()), 0);
  set_length(vector);
}

void add_activity_prior(const Model& model, TypeId type, float rank, std::span<float> vector) {
  const auto activity = static_cast<float>(model.activity_prior());
  if (!model.has_prior() || inverse_length(vector) == 0) return;
  remove_activity_prior(model, vector);
  add_popularity_prior(model, type, rank, vector);
  const bool textless = !model.has_content(type);
  const float prior = activity * (textless ? kTextlessPrior + kTextlessPriorPerRank * rank : rank);
  for (float& value : vector) value += prior / std::sqrt(static_cast<float>(vector.size()));
  set_length(vector, textless ? 1 + activity * rank : 1);
}

float neighbour_weight(const Model& model, TypeId a, TypeId b) {
  return model.has_content(a) && model.has_content(b)
             ? 1
             : static_cast<float>(model.config.finish.textless_weight);
}

void finish_all_but_hubs(const RunContext& context, TrainedVectors parts, Model& model) {
  const Config::Finish& settings = model.config.finish;
  const NodeTypes& types = model.types;
  const Ages ages(model.relations);
  model.type_means = mean_directions(types, parts.encoded, context.threads);
  combine(model.config, context.threads, parts);
  model.trained = std::move(parts.free);
  model.vectors = std::move(parts.encoded);

  const bool broadens = settings.broaden > 0 && !model.has_any_content();
  std::optional<Graph> graph;
  if (settings.rounds > 0 || broadens) graph = propagation_graph(model, ages, false, context.threads);
  if (settings.rounds > 0) propagate(*graph, settings.rounds, context.threads, model.vectors.own());
  if (!broadens) graph.reset();
  if (settings.rounds + settings.textless_rounds > 0) finish_textless_types(context, ages, model);

  const HostMatrix means = mean_directions(types, model.vectors.all(), context.threads);
  for (TypeId type = 0; type < types.size(); ++type) {
    if (!model.has_content(type)) std::ranges::copy(means.row(type), model.type_means.row(type).begin());
  }
  const auto each_node = [&](const auto& change) {
    parallel_each<NodeId>(types.nodes(), context.threads,
                          [&](NodeId node) { change(node, types.type_of(node)); });
  };
  each_node([&](NodeId node, TypeId type) { centre(model, means.row(type), model.vectors.own().row(node)); });
  if (graph) broaden(context, *graph, model);
  pull_towards_hubs(context, model);
  const std::vector<float> ranks = activity_ranks(model, ages, context.threads);
  each_node([&](NodeId node, TypeId type) {
    add_activity_prior(model, type, ranks[node], model.vectors.own().row(node));
  });
}

void finish(const RunContext& context, TrainedVectors parts, Model& model) {
  finish_all_but_hubs(context, std::move(parts), model);
  const Ages ages(model.relations);
  for (const TypeId hub : model.hubs) fit_hub_type(context, ages, hub, model);
}

void finish_new_node(const Model& model, TypeId type, std::span<const float> neighbours, float rank,
                     std::span<float> vector) {
  for (Index round = 0; round < model.config.finish.rounds; ++round) blend(vector, neighbours);
  centre(model, model.type_means.row(type), vector);
  add_activity_prior(model, type, rank, vector);
}

void finish_fitted_node(const Model& model, TypeId type, std::span<const float> neighbours, float rank,
                        std::span<float> vector) {
  centre(model, model.type_means.row(type), vector);
  // One round: its neighbours are frozen, so more would leave nothing of the fit.
  if (model.config.finish.textless_rounds > 0 || model.config.model.loss == Loss::softmax)
    blend(vector, neighbours);
  add_activity_prior(model, type, rank, vector);
}

}  // namespace carl
