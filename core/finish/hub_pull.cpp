#include "core/finish/hub_pull.h"

#include <fmt/format.h>

#include <Eigen/Eigenvalues>

#include "core/finish/propagation.h"
#include "core/model/streams.h"
#include "core/model/vector_math.h"
#include "kernels/eigen_view.h"
#include "sampler/move.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

/// A hub's mean counts this many members more, whose vectors are zero, so that a small hub says little.
constexpr float kPhantomMembers = 10;
constexpr Index kHubsPerPiece = 4;
constexpr Index kPairsToDraw = 100'000;
/// The same for a relation that gives few members a peer: these pairs have nothing in common.
constexpr double kPhantomPairs = 1000;

/// The less a node's content says of it, the more its hubs do.
float gain_of(const Model& model, TypeId type) {
  if (!model.has_any_content()) return 25;
  return model.has_content(type) ? 1.5F : 8;
}

/// Turns the sum of each hub's members into their mean, less that of all members, and scales these means to a
/// root mean square of 1 over the members. Returns what that was before.
float sums_to_means(const std::vector<Index>& sizes, HostMatrix& rows) {
  const Index all = std::accumulate(sizes.begin(), sizes.end(), Index{0});
  std::vector<float> centre(rows.cols);
  for (Index row = 0; row < rows.rows && all > 0; ++row) add_scaled(centre, 1.0F / all, rows.row(row));
  double squares = 0;
  for (Index row = 0; row < rows.rows; ++row) {
    add_scaled(rows.row(row), -static_cast<float>(sizes[row]), centre);
    for (float& value : rows.row(row)) value /= sizes[row] + kPhantomMembers;
    squares += sizes[row] * dot(rows.row(row), rows.row(row));
  }
  constexpr double kRounding = 1e-4;  // hubs that all have the same members differ by no more
  constexpr float kLongest = 3;       // or the one small hub beside a huge one would pull without bound
  const double spread = std::sqrt(squares / std::max<Index>(all, 1));
  for (Index row = 0; row < rows.rows; ++row) {
    const float length = std::sqrt(dot(rows.row(row), rows.row(row)));
    set_length(rows.row(row),
               spread > kRounding ? std::min(length / static_cast<float>(spread), kLongest) : 0);
  }
  return static_cast<float>(spread);
}

/// A soft projection on the leading principal axes of the hubs' means, which are those that tell fields
/// apart.
Eigen::MatrixXf field_projection(const std::vector<Index>& sizes, const HostMatrix& means) {
  constexpr float kHalfKept = 0.15F;  // an axis with this share of the first one's variance
  Eigen::MatrixXf weighted = view(means);
  for (Index row = 0; row < means.rows; ++row) weighted.row(row) *= static_cast<float>(sizes[row]);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(weighted.transpose() * view(means));
  const float largest = solver.eigenvalues().maxCoeff();
  if (largest <= 0) return Eigen::MatrixXf::Zero(means.cols, means.cols);
  const Eigen::ArrayXf squares = (solver.eigenvalues().array() / largest).square();
  const Eigen::VectorXf kept = squares / (squares + kHalfKept * kHalfKept);
  return solver.eigenvectors() * kept.asDiagonal() * solver.eigenvectors().transpose();
}

/// The members of one type of hub: the nodes that are linked to one, and are no hubs themselves.
class Members {
 public:
  /// `graph` has all the edges, and `plain` is its route that avoids hubs.
  Members(const Model& model, const Graph& graph, const Route& plain, TypeId hub, int threads)
      : model_(model), graph_(graph), plain_(plain), hub_(hub), is_member_(model.types.nodes()) {
    means_ = HostMatrix::zeros(model.types.count(hub), model.vectors.cols());
    std::vector<Index> sizes(means_.rows);
    parallel_for(means_.rows, kHubsPerPiece, threads, [&](Index begin, Index end) {
      for (auto row = static_cast<Row>(begin); row < end; ++row) {
        each_member_of(row,
                       [&](NodeId member) { add_scaled(means_.row(row), 1, model.vectors.row(member)); });
      }
    });
    for (Row row{}; row < means_.rows; ++row) {
      each_member_of(row, [&](NodeId member) {
        is_member_[member] = true;
        ++sizes[row];
      });
    }
    spread_ = sums_to_means(sizes, means_);
    to_fields_ = field_projection(sizes, means_);
    for (NodeId node{}; node < model.types.nodes(); ++node) {
      if (is_member_[node]) nodes_.push_back(node);
    }
  }

  /// How far the hubs of a member foretell those of its peers, from 0 to 1, along the relation where they do
  /// so best. A loose relation, such as one to common words, then takes nothing from a close one.
  [[nodiscard]] double agreement(RandomKey key) const {
    double best = 0;
    for (const Route::State& state : plain_.states) {
      for (const Route::Move& move : state.moves)
        best = std::max(best, agreement_along(*move.edges, Random(key)));
    }
    return best;
  }

  /// The share of a member's edges that its hub has, if that is counted as one.
  [[nodiscard]] double share_of_edges() const {
    double edges = 0;
    for (const NodeId node : nodes_) {
      for (const Route::Move& move : moves_of(node)) edges += std::ssize(move.edges->neighbours(node));
    }
    return nodes_.empty() ? 0 : 1 / (1 + edges / std::ssize(nodes_));
  }

  /// Adds the direction of a member's hubs or, for another node, the mean of that over its neighbours.
  void add_pull(NodeId node, float scale, std::span<float> vector) const {
    if (is_member_[node]) {
      make_room(scale, vector);
      return add_hubs(node, scale, vector);
    }
    Index count = 0;
    const auto each_member = [&](const auto& visit) {
      for (const Route::Move& move : moves_of(node)) {
        for (const NodeId near : move.edges->neighbours(node)) {
          if (is_member_[near]) visit(near);
        }
      }
    };
    each_member([&](NodeId) { ++count; });
    if (count > 0) make_room(scale, vector);
    each_member([&](NodeId near) { add_hubs(near, scale / count, vector); });
  }

 private:
  /// Takes out what a vector itself says of its field, or a part of that for a pull under half of the hubs'
  /// spread. Without that noise a small pull tells the fields apart, and a small one costs the lists little.
  void make_room(float scale, std::span<float> vector) const {
    if (model_.has_any_content()) return;  // which tells a field better than a hub does
    Eigen::Map<Eigen::VectorXf> own(vector.data(), std::ssize(vector));
    const Eigen::VectorXf field = to_fields_ * own;
    own -= (2 * scale < spread_ ? 2 * scale / spread_ : 1) * field;
  }

  /// A peer is another member that these edges lead to, directly or through one node that is no member.
  [[nodiscard]] double agreement_along(const Adjacency& edges, Random random) const {
    std::vector<float> own(means_.cols), theirs(means_.cols);
    double shared = 0, whole = 0, pairs = 0;
    for (Index draw = 0; draw < kPairsToDraw && !nodes_.empty(); ++draw) {
      const NodeId node = nodes_[random.below(static_cast<std::uint32_t>(nodes_.size()))];
      if (model_.types.type_of(node) != edges.from() || edges.strength(node) == 0) continue;
      NodeId peer = edges.draw(node, random);
      if (!is_member_[peer]) peer = step_from(peer, random);
      if (peer == node || !is_member_[peer]) continue;
      std::ranges::fill(own, 0);
      std::ranges::fill(theirs, 0);
      add_hubs(node, 1, own);
      add_hubs(peer, 1, theirs);
      shared += dot(own, theirs);
      whole += (dot(own, own) + dot(theirs, theirs)) / 2;
      ++pairs;
    }
    return whole > 0 ? shared / whole * pairs / (pairs + kPhantomPairs) : 0;
  }

  template <class Visit>
  void each_member_of(Row hub, const Visit& visit) const {
    for (const Adjacency& spokes : graph_.leaving(hub_)) {
      if (!model_.is_hub(spokes.to()))
        std::ranges::for_each(spokes.neighbours(model_.types.node(hub_, hub)), visit);
    }
  }

  /// Adds the weighted mean of the rows of a member's hubs.
  void add_hubs(NodeId member, float scale, std::span<float> vector) const {
    const std::vector<Adjacency>& leaving = graph_.leaving(model_.types.type_of(member));
    float total = 0;
    for (const Adjacency& edges : leaving) total += edges.to() == hub_ ? edges.strength(member) : 0;
    for (const Adjacency& edges : leaving) {
      if (edges.to() != hub_) continue;
      const float* weight = edges.weights(member).data();
      for (const NodeId hub : edges.neighbours(member))
        add_scaled(vector, scale * (*weight++ / total), means_.row(hub - model_.types.first(hub_)));
    }
  }

  [[nodiscard]] const std::vector<Route::Move>& moves_of(NodeId node) const {
    return plain_.states[model_.types.type_of(node)].moves;
  }

  /// At a dead end, the node itself.
  NodeId step_from(NodeId node, Random& random) const {
    const Route::Move* move = choose_move(plain_.states[model_.types.type_of(node)], node, random);
    return move != nullptr ? move->edges->draw(node, random) : node;
  }

  const Model& model_;
  const Graph& graph_;
  const Route& plain_;
  TypeId hub_;
  std::vector<bool> is_member_;
  std::vector<NodeId> nodes_;
  HostMatrix means_;  ///< by hub; see sums_to_means
  float spread_ = 0;
  Eigen::MatrixXf to_fields_;
};

}  // namespace

void pull_towards_hubs(const RunContext& context, Model& model) {
  if (model.config.finish.hub_pull == 0 || model.hubs.empty()) return;
  set_unit_lengths(context.threads, model.vectors.own());
  const Graph graph(model.types, model.relations, {}, context.threads);
  const Route plain = random_route(graph, model.hubs);
  // All are measured before any vector moves.
  std::vector<std::pair<Members, double>> pulls;
  for (const TypeId hub : model.hubs) {
    Members members(model, graph, plain, hub, context.threads);
    const double agreement = members.agreement(stream_key(model.config, Draws::hub_pull).fork(hub));
    const double strength = model.config.finish.hub_pull * agreement * agreement * members.share_of_edges();
    pulls.emplace_back(std::move(members), strength);
    context.reporter.note(fmt::format("Linked nodes agree on their {} by {:.2f}, on a scale from 0 to 1",
                                      model.types.name(hub), agreement));
  }
  parallel_each<NodeId>(model.types.nodes(), context.threads, [&](NodeId node) {
    const float gain = gain_of(model, model.types.type_of(node));
    for (const auto& [members, strength] : pulls)
      members.add_pull(node, gain * static_cast<float>(strength), model.vectors.own().row(node));
    set_length(model.vectors.own().row(node));
  });
}

}  // namespace carl
