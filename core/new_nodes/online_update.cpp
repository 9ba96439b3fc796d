#include "core/new_nodes/online_update.h"

#include <zlib.h>

#include "core/model/streams.h"
#include "core/model/vector_math.h"
#include "kernels/error.h"
#include "sampler/move.h"

namespace carl {
namespace {

/// The paper's N. A preset with more walks a node has them for longer training.
constexpr Index kMaxWalks = 10;
/// So few contexts can be told from their negatives without error, and the loss then has no minimum. So the
/// rate falls, and the fit ends once a pass moves the vector by less than this share of its length.
constexpr float kTolerance = 0.01F;
constexpr int kMaxPasses = 100;
/// Over the contexts' mean squared length, so that it suits vectors of any scale. A high rate fits the noise
/// of the few negatives.
constexpr float kUpdateRate = 0.02F;

std::vector<Route> followable_routes(const Graph& graph, const Model& model, const Network& fresh) {
  const Config::Walking& settings = model.config.walks;
  std::vector<MetaPath> paths = settings.metapaths.value_or(std::vector<MetaPath>{});
  if (settings.kind != WalkKind::metapath)
    paths.insert(paths.end(), fresh.metapaths.begin(), fresh.metapaths.end());
  std::vector<Route> routes;
  for (const MetaPath& path : paths) {
    try {
      routes.push_back(metapath_route(graph, path));
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a default path that this network lacks
    }
  }
  std::ranges::stable_sort(routes, std::greater{}, [](const Route& route) { return route.states.size(); });
  routes.push_back(random_route(graph));
  return routes;
}

/// Appends up to `steps` nodes, and returns how many.
Index walk(const Route& route, int state, NodeId node, Index steps, Random& random,
           std::vector<NodeId>& out) {
  for (Index step = 0; step < steps; ++step) {
    const Route::Move* move = choose_move(route.states[state], node, random);
    if (move == nullptr) return step;
    node = out.emplace_back(move->edges->draw(node, random));
    state = move->next;
  }
  return steps;
}

}  // namespace

Growth::Growth(const Model& model, const NewRecords& records)
    : relations(model.relations), nodes(records.held) {
  check_node_count(model.types.nodes() + std::ranges::count(nodes, NewRecords::kNew));
  for (TypeId type = 0; type < model.types.size(); ++type) {
    Index count = model.types.count(type);
    for (NodeId node{}; node < std::ssize(nodes); ++node) {
      const NodeId old = records.held[node];
      if (old == NewRecords::kAbsent || records.model_type(node) != type) continue;
      nodes[node] = static_cast<NodeId>(types.nodes() +
                                        (old == NewRecords::kNew ? count++ : old - model.types.first(type)));
    }
    types.add(model.types.name(type), count);
  }
  for (std::size_t r = 0; r < records.model_relations.size(); ++r) {
    const Relation& fresh = records.fresh.relations[r];
    for (const Edge& edge : fresh.edges) {
      const auto [from, to] = records.fresh.types.ends(fresh, edge);
      const bool is_old = records.held[from] >= 0 && records.held[to] >= 0;
      if (is_old || nodes[from] < 0 || nodes[to] < 0) continue;
      relations[records.model_relations[r]].edges.push_back(
          {types.row_of(nodes[from]), types.row_of(nodes[to]), edge.weight, edge.time});
    }
  }
}

float triplet_slope(float product, bool is_context) {
  return 1 / (1 + std::exp(-product)) - (is_context ? 1.0F : 0.0F);
}

OnlineUpdate::OnlineUpdate(const Model& model, const NewRecords& records)
    : model_(&model),
      records_(&records),
      growth_(model, records),
      graph_(growth_.types, growth_.relations),
      routes_(followable_routes(graph_, model, records.fresh)),
      records_node_of_(growth_.types.nodes(), kNoNode) {
  for (NodeId node{}; node < std::ssize(records.old); ++node) {
    if (records.is_new(node)) records_node_of_[growth_.nodes[node]] = node;
  }
  // A node's frequency on walks follows its degree.
  for (TypeId type = 0; type < model.types.size(); ++type) {
    std::vector<std::int64_t> degrees(model.types.count(type));
    for (const Adjacency& edges : graph_.leaving(type)) {
      for (Row row{}; row < std::ssize(degrees); ++row)
        degrees[row] += std::ssize(edges.neighbours(growth_.types.node(type, row)));
    }
    negatives_.push_back(AliasTable::from_counts(degrees, model.config.negatives.power));
  }
}

std::span<const float> OnlineUpdate::trained(NodeId grown) const {
  if (records_node_of_[grown] >= 0) return records_->trained.row(records_node_of_[grown]);
  const TypeId type = growth_.types.type_of(grown);
  return model_->trained.row(model_->types.node(type, growth_.types.row_of(grown)));
}

std::vector<NodeId> OnlineUpdate::contexts(NodeId root, Random& random) const {
  const Config::Walking& settings = model_->config.walks;
  const TypeId type = growth_.types.type_of(root);
  std::vector<NodeId> met;
  for (const Route& route : routes_) {
    std::vector<int> starts;
    for (int state = 0; state < std::ssize(route.states); ++state) {
      if (route.states[state].type == type) starts.push_back(state);
    }
    met.clear();
    Index longest = 0;
    for (Index i = 0; i < std::min(settings.per_node, kMaxWalks) && !starts.empty(); ++i)
      longest = std::max(longest, walk(route, starts[i % starts.size()], root, settings.window, random, met));
    std::erase_if(met, [&](NodeId node) { return inverse_length(trained(node)) == 0; });
    // A meta-path is impossible, as APVPA is with no venue, if no walk gets round it.
    if (!met.empty() && longest >= std::min(settings.window, std::ssize(route.states))) break;
  }
  return met;
}

void OnlineUpdate::fit(NodeId node, std::span<float> vector) const {
  const Config& config = model_->config;
  const std::string& id = records_->id(node);
  Random random(stream_key(config, Draws::online)
                    .fork(crc32_z(0, reinterpret_cast<const Bytef*>(id.data()), id.size())));
  struct Example {
    std::span<const float> vector;
    float scale;
    bool is_context;
  };
  std::vector<Example> examples;
  float squares = 0;
  const auto add = [&](NodeId grown, bool is_context) {
    // The softmax saw only directions, and at this length their products are its logits.
    const float inverse = inverse_length(trained(grown));
    const float scale = config.model.loss == Loss::softmax
                            ? inverse / std::sqrt(static_cast<float>(config.model.temperature))
                            : 1;
    if (inverse == 0) return;
    examples.push_back({trained(grown), scale, is_context});
    squares += scale * scale / (inverse * inverse);
  };
  for (const NodeId context : contexts(growth_.nodes[node], random)) {
    const TypeId type = growth_.types.type_of(context);
    add(context, true);
    if (!negatives_[type].empty()) add(growth_.types.node(type, Row{negatives_[type].draw(random)}), false);
  }

  std::vector<float> change(vector.size());
  for (int pass = 1; pass <= kMaxPasses && !examples.empty(); ++pass) {
    const float rate = kUpdateRate * examples.size() / squares / pass;
    std::ranges::copy(vector, change.begin());
    for (const auto& [theirs, scale, is_context] : examples)
      add_scaled(vector, -rate * scale * triplet_slope(scale * dot(theirs, vector), is_context), theirs);
    add_scaled(change, -1, vector);
    if (dot(change, change) < kTolerance * kTolerance * dot(vector, vector)) break;
  }
}

}  // namespace carl
