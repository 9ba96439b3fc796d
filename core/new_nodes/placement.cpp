#include "core/new_nodes/placement.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/finish/finish.h"
#include "core/model/vector_math.h"
#include "core/new_nodes/online_update.h"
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
void each_placed_neighbour(const Model& model, const NewRecords& records, NodeId node, const Visit& visit) {
  bool any = false;
  for (const bool hubs : {false, true}) {
    for (const Adjacency& edges : records.graph.leaving(records.fresh.types.type_of(node))) {
      if (model.is_hub(records.model_types[edges.to()]) != hubs) continue;
      for (std::size_t i = 0; i < edges.neighbours(node).size(); ++i) {
        if (!records.has_vector(edges.neighbours(node)[i])) continue;
        visit(edges.neighbours(node)[i], edges.weights(node)[i]);
        any = true;
      }
    }
    if (any) return;
  }
}

/// The vectors of a node's neighbours of the wanted types, by new edges and, given the model's arcs, old
/// ones.
template <class Wanted>
std::vector<Rows> rows_around(const Model& model, const Arcs* old_arcs, const NewRecords& records,
                              NodeId node, const Wanted& wanted) {
  std::vector<Rows> rows;
  const auto sample = [](auto neighbours, const auto& visit) {
    for (std::size_t i = 0; i < neighbours.size(); i += 1 + neighbours.size() / kMaxSample)
      visit(neighbours[i]);
  };
  for (const Adjacency& edges : records.graph.leaving(records.fresh.types.type_of(node))) {
    if (!wanted(records.model_types[edges.to()])) continue;
    sample(edges.neighbours(node), [&](NodeId far) {
      if (records.has_vector(far)) rows.emplace_back(records.trained.row(far), records.vectors.row(far));
    });
  }
  if (records.old[node] < 0) return rows;
  for (const ArcId id : old_arcs->leaving(records.model_type(node))) {
    const Arc& arc = (*old_arcs)[id];
    if (!wanted(arc.to)) continue;
    sample(arc.links[model.types.row_of(records.old[node])], [&](const Link& link) {
      const NodeId far = model.types.node(arc.to, link.to);
      if (link.weight > 0) rows.emplace_back(model.trained.row(far), model.vectors.row(far));
    });
  }
  return rows;
}

/// The model's arcs if one of the nodes has an old neighbour; new authors have none, and need not wait for
/// them.
const Arcs* arcs_if_needed(const ModelIndex& index, const NewRecords& records,
                           const std::vector<NodeId>& nodes) {
  bool needed = false;
  for (const NodeId node : nodes) {
    each_placed_neighbour(index.model(), records, node,
                          [&](NodeId near, float) { needed |= records.old[near] >= 0; });
  }
  return needed ? &index.arcs() : nullptr;
}

float typical_length(const LazyMatrix& matrix, const NodeTypes& types, TypeId type) {
  float sum = 0;
  Index count = 0;
  for (Index node = types.first(type); node < types.end(type); node += 1 + types.count(type) / kMaxSample) {
    sum += std::sqrt(dot(matrix.row(node), matrix.row(node)));
    ++count;
  }
  return sum > 0 ? sum / count : 1;
}

/// Each node's rank by activity among the old nodes of its type. An edge with no time is of today.
std::vector<float> ranks_among_old(const ModelIndex& index, const NewRecords& records) {
  const Model& model = index.model();
  std::vector<float> values(records.old.size());
  if (!model.has_prior()) return values;
  for (const Relation& relation : records.fresh.relations) {
    if (model.is_hub(records.model_types[relation.from]) || model.is_hub(records.model_types[relation.to]))
      continue;
    for (const Edge& edge : relation.edges) {
      const float weight = std::isnan(edge.time) ? edge.weight : edge_activity(model, index.ages(), edge);
      const auto [from, to] = records.fresh.types.ends(relation, edge);
      values[from] += weight;
      values[to] += weight;
    }
  }
  for (NodeId node{}; node < std::ssize(values); ++node)
    values[node] = rank_among(model, index.activities(records.model_type(node)), values[node]);
  return values;
}

/// Sums the directions of a node's neighbours, and for each neighbour the mean direction of the node's peers
/// there.
void sum_peers(const Model& model, const Arcs* old_arcs, const NewRecords& records, NodeId node,
               std::span<float> trained, std::span<float> vector) {
  std::vector<float> direction(vector.size());
  const auto add = [&](const Rows& rows, float weight) {
    add_scaled(trained, weight * inverse_length(rows.first), rows.first);
    std::ranges::copy(rows.second, direction.begin());
    remove_activity_prior(model, direction);
    add_scaled(vector, weight, direction);
  };
  const auto is_peer = [own = records.model_type(node)](TypeId type) { return type == own; };
  each_placed_neighbour(model, records, node, [&](NodeId near, float weight) {
    add({records.trained.row(near), records.vectors.row(near)}, weight);
    const std::vector<Rows> peers = rows_around(model, old_arcs, records, near, is_peer);
    for (const Rows& peer : peers) add(peer, weight / std::ssize(peers));
  });
}

void average_neighbours(const Model& model, const NewRecords& records, NodeId node, std::span<float> trained,
                        std::span<float> vector) {
  float total = 0;
  each_placed_neighbour(model, records, node, [&](NodeId, float weight) { total += weight; });
  each_placed_neighbour(model, records, node, [&](NodeId near, float weight) {
    add_scaled(trained, weight / total, records.trained.row(near));
    add_scaled(vector, weight / total, records.vectors.row(near));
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

void Placer::place_nodes(Placement method, const std::vector<NodeId>& nodes, NewRecords& records) {
  const Model& model = index_->model();
  const Arcs* old_arcs = method == Placement::peers ? arcs_if_needed(*index_, records, nodes) : nullptr;
  const std::vector<float> ranks = ranks_among_old(*index_, records);
  std::optional<OnlineUpdate> update;
  if (method == Placement::walks) update.emplace(model, records);
  std::vector<std::pair<float, float>> lengths;
  lengths.reserve(model.types.size());
  for (TypeId type = 0; type < model.types.size(); ++type) {
    lengths.emplace_back(typical_length(model.trained, model.types, type),
                         typical_length(model.vectors, model.types, type));
  }

  // Written apart, so that no node of this round sees another.
  HostMatrix trained = HostMatrix::zeros(std::ssize(nodes), model.vectors.cols());
  HostMatrix vectors = trained;
  parallel_for(trained.rows, kNodesPerPiece, context_.threads, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      const NodeId node = nodes[i];
      const TypeId type = records.model_type(node);
      if (method == Placement::peers) {
        sum_peers(model, old_arcs, records, node, trained.row(i), vectors.row(i));
        set_length(trained.row(i), lengths[type].first);
        set_length(vectors.row(i), lengths[type].second);
        add_activity_prior(model, type, ranks[node], vectors.row(i));
      } else if (method == Placement::walks) {
        std::vector<float> neighbours(trained.cols);
        average_neighbours(model, records, node, vectors.row(i), neighbours);
        remove_activity_prior(model, neighbours);
        update->fit(node, trained.row(i));
        std::ranges::copy(trained.row(i), vectors.row(i).begin());
        finish_fitted_node(model, type, neighbours, ranks[node], vectors.row(i));
      } else {
        average_neighbours(model, records, node, trained.row(i), vectors.row(i));
      }
    }
  });
  for (Index i = 0; i < trained.rows; ++i) {
    std::ranges::copy(trained.row(i), records.trained.row(nodes[i]).begin());
    std::ranges::copy(vectors.row(i), records.vectors.row(nodes[i]).begin());
  }
}

void Placer::place_hubs(TypeId hub, const std::vector<NodeId>& nodes, NewRecords& records) {
  const Model& model = index_->model();
  const Arcs* old_arcs = arcs_if_needed(*index_, records, nodes);
  std::vector<NewVisit> visits;
  for (Row row{}; row < std::ssize(nodes); ++row) {
    each_placed_neighbour(model, records, nodes[row], [&](NodeId near, float weight) {
      const auto is_visitor = [&](TypeId type) {
        return visits_through(model, records.model_type(near), type);
      };
      const std::vector<Rows> visitors = rows_around(model, old_arcs, records, near, is_visitor);
      for (const Rows& visitor : visitors) visits.push_back({visitor.second, row, weight});
      if (visitors.empty()) visits.push_back({records.vectors.row(near), row, weight});
    });
  }
  if (!old_visits_.contains(hub)) old_visits_[hub] = list_visits(model, index_->ages(), hub);
  const HostMatrix fitted = fit_new_hubs(context_, model, hub, old_visits_[hub], visits, std::ssize(nodes));
  for (HostMatrix* matrix : {&records.trained, &records.vectors}) {
    for (Row row{}; row < fitted.rows; ++row)
      std::ranges::copy(fitted.row(row), matrix->row(nodes[row]).begin());
  }
}

void Placer::place(Placement method, NewRecords& records) {
  const Model& model = index_->model();
  for (int round = 0; round < kMaxRounds; ++round) {
    std::vector<NodeId> nodes;
    std::map<TypeId, std::vector<NodeId>> hubs;
    for (NodeId node{}; node < std::ssize(records.old); ++node) {
      if (!records.is_new(node) || records.has_vector(node)) continue;
      bool reached = false;
      each_placed_neighbour(model, records, node, [&](NodeId, float) { reached = true; });
      const TypeId type = records.model_type(node);
      if (reached) (model.is_hub(type) ? hubs[type] : nodes).push_back(node);
    }
    if (nodes.empty() && hubs.empty()) return;
    if (!nodes.empty()) place_nodes(method, nodes, records);
    for (const auto& [hub, of_type] : hubs) place_hubs(hub, of_type, records);
  }
}

}  // namespace carl
