#include "core/new_nodes/placement.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/finish.h"
#include "core/new_nodes/online_update.h"
#include "core/vector_math.h"
#include "kernels/error.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

/// A new node may be this many edges from one with a vector.
constexpr int kMaxRounds = 8;
/// A mean over more of one neighbour's peers, or over more of a type, is taken from an even sample.
constexpr Index kMaxSample = 64;
constexpr Index kNodesPerPiece = 32;

using Rows = std::pair<std::span<const float>, std::span<const float>>;  ///< trained, and final

/// Calls visit(neighbour, weight) for the neighbours that have a vector. Hubs say little of a node, so they
/// count only where there is nothing else.
template <class Visit>
void each_placed_neighbour(const Model& model, const Arrival& arrival, NodeId node, const Visit& visit) {
  bool any = false;
  for (const bool hubs : {false, true}) {
    for (const Adjacency& edges : arrival.graph.leaving(arrival.fresh.types.type_of(node))) {
      if (model.is_hub(arrival.model_types[edges.to()]) != hubs) continue;
      for (std::size_t i = 0; i < edges.neighbours(node).size(); ++i) {
        if (!arrival.has_vector(edges.neighbours(node)[i])) continue;
        visit(edges.neighbours(node)[i], edges.weights(node)[i]);
        any = true;
      }
    }
    if (any) return;
  }
}

/// The vectors of a node's neighbours of the wanted types, by new edges and, given the model's graph, old
/// ones.
template <class Wanted>
std::vector<Rows> rows_around(const Model& model, const Graph* old_graph, const Arrival& arrival, NodeId node,
                              const Wanted& wanted) {
  std::vector<Rows> rows;
  const auto sample = [](std::span<const NodeId> nodes, const auto& visit) {
    for (std::size_t i = 0; i < nodes.size(); i += 1 + nodes.size() / kMaxSample) visit(nodes[i]);
  };
  for (const Adjacency& edges : arrival.graph.leaving(arrival.fresh.types.type_of(node))) {
    if (!wanted(arrival.model_types[edges.to()])) continue;
    sample(edges.neighbours(node), [&](NodeId far) {
      if (arrival.has_vector(far)) rows.emplace_back(arrival.trained.row(far), arrival.vectors.row(far));
    });
  }
  if (arrival.old[node] < 0) return rows;
  for (const Adjacency& edges : old_graph->leaving(arrival.model_type(node))) {
    if (!wanted(edges.to())) continue;
    sample(edges.neighbours(arrival.old[node]),
           [&](NodeId far) { rows.emplace_back(model.trained.row(far), model.vectors.row(far)); });
  }
  return rows;
}

/// The model's graph if one of the nodes has an old neighbour; new authors have none, and need not wait for
/// it.
const Graph* graph_if_needed(ModelIndex& index, const Arrival& arrival, const std::vector<NodeId>& nodes) {
  bool needed = false;
  for (const NodeId node : nodes) {
    each_placed_neighbour(index.model(), arrival, node,
                          [&](NodeId near, float) { needed |= arrival.old[near] >= 0; });
  }
  return needed ? &index.graph() : nullptr;
}

float typical_length(const HostMatrix& matrix, const NodeTypes& types, TypeId type) {
  float sum = 0;
  Index count = 0;
  for (Index node = types.first(type); node < types.end(type); node += 1 + types.count(type) / kMaxSample) {
    sum += std::sqrt(dot(matrix.row(node), matrix.row(node)));
    ++count;
  }
  return sum > 0 ? sum / count : 1;
}

/// Each node's rank by activity among the old nodes of its type. An edge with no time is of today.
std::vector<float> activity_ranks(ModelIndex& index, const Arrival& arrival) {
  const Model& model = index.model();
  std::vector<float> values(arrival.old.size());
  if (model.config.finish.activity == 0) return values;
  for (const Relation& relation : arrival.fresh.relations) {
    if (model.is_hub(arrival.model_types[relation.from]) || model.is_hub(arrival.model_types[relation.to]))
      continue;
    for (const Edge& edge : relation.edges) {
      const float weight = std::isnan(edge.time) ? edge.weight : edge_activity(model, index.ages(), edge);
      const auto [from, to] = arrival.ends(relation, edge);
      values[from] += weight;
      values[to] += weight;
    }
  }
  for (NodeId node = 0; node < std::ssize(values); ++node)
    values[node] = rank_among(index.activities(arrival.model_type(node)), values[node]);
  return values;
}

/// Sums the directions of a node's neighbours, and for each neighbour the mean direction of the node's peers
/// there.
void sum_peers(const Model& model, const Graph* old_graph, const Arrival& arrival, NodeId node,
               std::span<float> trained, std::span<float> vector) {
  std::vector<float> direction(vector.size());
  const auto add = [&](const Rows& rows, float weight) {
    add_scaled(trained, weight * inverse_length(rows.first), rows.first);
    std::ranges::copy(rows.second, direction.begin());
    remove_lean(model, direction);
    add_scaled(vector, weight, direction);
  };
  const auto is_peer = [own = arrival.model_type(node)](TypeId type) { return type == own; };
  each_placed_neighbour(model, arrival, node, [&](NodeId near, float weight) {
    add({arrival.trained.row(near), arrival.vectors.row(near)}, weight);
    const std::vector<Rows> peers = rows_around(model, old_graph, arrival, near, is_peer);
    for (const Rows& peer : peers) add(peer, weight / std::ssize(peers));
  });
}

void average_neighbours(const Model& model, const Arrival& arrival, NodeId node, std::span<float> trained,
                        std::span<float> vector) {
  float total = 0;
  each_placed_neighbour(model, arrival, node, [&](NodeId, float weight) { total += weight; });
  each_placed_neighbour(model, arrival, node, [&](NodeId near, float weight) {
    add_scaled(trained, weight / total, arrival.trained.row(near));
    add_scaled(vector, weight / total, arrival.vectors.row(near));
  });
}

}  // namespace

Placement placement_named(const std::string& name) {
  const auto found = std::ranges::find(kPlacementNames, fold(name));
  if (found == kPlacementNames.end())
    throw InputError(
        fmt::format("the method must be one of {}, not '{}'", fmt::join(kPlacementNames, ", "), name));
  return static_cast<Placement>(found - kPlacementNames.begin());
}

void Placer::place_nodes(Placement method, const std::vector<NodeId>& nodes, Arrival& arrival) {
  const Model& model = index_->model();
  const Graph* old_graph = method == Placement::peers ? graph_if_needed(*index_, arrival, nodes) : nullptr;
  const std::vector<float> ranks = activity_ranks(*index_, arrival);
  std::optional<OnlineUpdate> update;
  if (method == Placement::walks) update.emplace(model, arrival);
  std::vector<std::pair<float, float>> lengths;
  lengths.reserve(model.types.size());
  for (TypeId type = 0; type < model.types.size(); ++type) {
    lengths.emplace_back(typical_length(model.trained, model.types, type),
                         typical_length(model.vectors, model.types, type));
  }

  // Written apart, so that no node of this round sees another.
  HostMatrix trained = HostMatrix::zeros(std::ssize(nodes), model.vectors.cols);
  HostMatrix vectors = trained;
  parallel_for(trained.rows, kNodesPerPiece, place_.threads, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      const NodeId node = nodes[i];
      const TypeId type = arrival.model_type(node);
      if (method == Placement::peers) {
        sum_peers(model, old_graph, arrival, node, trained.row(i), vectors.row(i));
        set_length(trained.row(i), lengths[type].first);
        set_length(vectors.row(i), lengths[type].second);
        add_lean(model, type, ranks[node], vectors.row(i));
      } else if (method == Placement::walks) {
        std::vector<float> neighbours(trained.cols);
        average_neighbours(model, arrival, node, neighbours, vectors.row(i));
        update->fit(node, trained.row(i));
        std::ranges::copy(trained.row(i), vectors.row(i).begin());
        finish_fitted_node(model, type, neighbours, ranks[node], vectors.row(i));
      } else {
        average_neighbours(model, arrival, node, trained.row(i), vectors.row(i));
      }
    }
  });
  for (Index i = 0; i < trained.rows; ++i) {
    std::ranges::copy(trained.row(i), arrival.trained.row(nodes[i]).begin());
    std::ranges::copy(vectors.row(i), arrival.vectors.row(nodes[i]).begin());
  }
}

void Placer::place_hubs(TypeId hub, const std::vector<NodeId>& nodes, Arrival& arrival) {
  const Model& model = index_->model();
  const Graph* old_graph = graph_if_needed(*index_, arrival, nodes);
  std::vector<NewVisit> visits;
  for (Row row = 0; row < std::ssize(nodes); ++row) {
    each_placed_neighbour(model, arrival, nodes[row], [&](NodeId near, float weight) {
      const auto is_visitor = [&](TypeId type) {
        return visits_through(model, arrival.model_type(near), type);
      };
      const std::vector<Rows> visitors = rows_around(model, old_graph, arrival, near, is_visitor);
      for (const Rows& visitor : visitors) visits.push_back({visitor.second, row, weight});
      if (visitors.empty()) visits.push_back({arrival.vectors.row(near), row, weight});
    });
  }
  if (!old_visits_.contains(hub)) old_visits_[hub] = list_visits(model, index_->ages(), hub);
  const HostMatrix fitted = fit_new_hubs(place_, model, hub, old_visits_[hub], visits, std::ssize(nodes));
  for (HostMatrix* matrix : {&arrival.trained, &arrival.vectors}) {
    for (Row row = 0; row < fitted.rows; ++row)
      std::ranges::copy(fitted.row(row), matrix->row(nodes[row]).begin());
  }
}

void Placer::place(Placement method, Arrival& arrival) {
  const Model& model = index_->model();
  for (int round = 0; round < kMaxRounds; ++round) {
    std::vector<NodeId> nodes;
    std::map<TypeId, std::vector<NodeId>> hubs;
    for (NodeId node = 0; node < std::ssize(arrival.old); ++node) {
      if (arrival.old[node] != Arrival::kNew || arrival.has_vector(node)) continue;
      bool reached = false;
      each_placed_neighbour(model, arrival, node, [&](NodeId, float) { reached = true; });
      const TypeId type = arrival.model_type(node);
      if (reached) (model.is_hub(type) ? hubs[type] : nodes).push_back(node);
    }
    if (nodes.empty() && hubs.empty()) return;
    if (!nodes.empty()) place_nodes(method, nodes, arrival);
    for (const auto& [hub, of_type] : hubs) place_hubs(hub, of_type, arrival);
  }
}

}  // namespace carl
