#include "sampler/walks.h"

#include <atomic>
#include <cmath>
#include <cstring>
#include <numeric>

#include "sampler/move.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

enum class Draws { shuffle, round, walk };

/// node2vec's rejection sampling takes its last proposal after this many. With p and q within the config's
/// range, that happens less than once in a million steps.
constexpr int kMaxProposals = 4096;
/// Small networks are walked for several rounds, to count about this many walks.
constexpr Index kWalksToCount = 200'000;

/// More than enough to keep a core's cache misses overlapping.
constexpr Index kSideBySide = 64;

struct SavedMove {
  int edges;  ///< among those that leave the state's type
  int next;
};

void prefetch(const Route::State& state, NodeId node) {
  for (const Route::Move& move : state.moves) move.edges->prefetch(node);
}

}  // namespace

struct Walks::Walker {
  Random random;
  NodeId* nodes;         ///< room for a whole walk
  std::int32_t* length;  ///< so far
  Place place;
  int proposals = 0;  ///< for the next node
  // A draw that has begun; none once the walk has ended.
  const Route::Move* move = nullptr;
  std::int32_t choice = 0;

  [[nodiscard]] NodeId node() const { return nodes[*length - 1]; }
  [[nodiscard]] const Route::State& state() const { return place.route->states[place.state]; }
};

Walks::Walks(const Graph& graph, std::vector<Route> routes, const WalkSettings& settings, RandomKey key,
             std::span<const float> emphasis)
    : graph_(&graph), routes_(std::move(routes)), settings_(settings), key_(key) {
  std::vector<float> strengths(graph.types().nodes());
  for (const Route& route : routes_) {
    for (const Route::State& state : route.states) {
      for (NodeId node = graph.types().first(state.type); node < graph.types().end(state.type); ++node) {
        strengths[node] = std::max(strengths[node], strength(state, node));
      }
    }
  }
  Random random(key_.fork(Draws::shuffle));
  std::vector<NodeId> starts;
  for (NodeId node{}; node < std::ssize(strengths); ++node) {
    if (strengths[node] <= 0) continue;
    starts.push_back(node);
    std::swap(starts.back(), starts[random.below(static_cast<std::uint32_t>(starts.size()))]);
    strengths[node] = static_cast<float>(std::pow(strengths[node], settings_.start_power));
    if (!emphasis.empty()) strengths[node] *= emphasis[node];
  }
  if (settings_.start_power > 0 || !emphasis.empty()) weighted_starts_ = AliasTable(strengths);
  starts_ = std::move(starts);
}

Walks::Walks(const Graph& graph, ArrayReader& file)
    : graph_(&graph),
      routes_(file.take_one<std::size_t>()),
      settings_(file.take_one<WalkSettings>()),
      key_(file.take_one<RandomKey>()),
      starts_(file.take<NodeId>()),
      weighted_starts_(file) {
  for (Route& route : routes_) {
    route.share = file.take_one<float>();
    route.states.resize(file.take_one<std::size_t>());
    for (Route::State& state : route.states) {
      state.type = file.take_one<TypeId>();
      for (const SavedMove move : file.take<SavedMove>())
        state.moves.push_back({&graph.leaving(state.type)[move.edges], move.next});
    }
  }
}

void Walks::save(ArrayWriter& file) const {
  file.add_one(routes_.size());
  file.add_one(settings_);
  file.add_one(key_);
  file.add(starts_);
  weighted_starts_.save(file);
  for (const Route& route : routes_) {
    file.add_one(route.share);
    file.add_one(route.states.size());
    for (const Route::State& state : route.states) {
      std::vector<SavedMove> moves;
      moves.reserve(state.moves.size());
      for (const auto [edges, next] : state.moves)
        moves.push_back({static_cast<int>(edges - graph_->leaving(state.type).data()), next});
      file.add_one(state.type);
      file.add(moves);
    }
  }
}

NodeId Walks::start(Index number, Random& random) const {
  if (!weighted_starts_.empty()) return NodeId{weighted_starts_.draw(random)};
  // Each round strides through the shuffled nodes in its own way, so that batches differ between rounds.
  const Index count = round_size();
  const PhiloxBlock words = key_.fork(Draws::round).block(number / count);
  Index stride = words[0] % count;
  while (std::gcd(stride, count) != 1) ++stride;
  return starts_[(number % count * stride + words[1]) % count];
}

Walks::Place Walks::enter(NodeId node, Random& random) const {
  // Two reservoirs of one: a state of each route, uniformly, and a route by its share.
  const TypeId type = graph_->types().type_of(node);
  Place chosen;
  float shares = 0;
  for (const Route& route : routes_) {
    Place candidate{&route, 0};
    std::uint32_t open = 0;
    for (int state = 0; state < std::ssize(route.states); ++state) {
      if (route.states[state].type != type || strength(route.states[state], node) <= 0) continue;
      ++open;
      if (open == 1 || random.below(open) == 0) candidate.state = state;
    }
    if (open == 0) continue;
    shares += route.share;
    if (chosen.route == nullptr || random.uniform() * shares < route.share) chosen = candidate;
  }
  return chosen;
}

double Walks::bias(NodeId previous, NodeId next) const {
  if (next == previous) return 1 / settings_.p;
  return graph_->linked(previous, next) ? 1 : 1 / settings_.q;
}

/// Each walker proposes one node. Those that have ended leave the list.
void Walks::advance(std::vector<Walker>& walkers) const {
  for (Walker& walker : walkers) {
    walker.move = *walker.length < settings_.length
                      ? choose_move(walker.state(), walker.node(), walker.random)
                      : nullptr;
    if (walker.move != nullptr) walker.choice = walker.move->edges->begin_draw(walker.node(), walker.random);
  }
  std::erase_if(walkers, [](const Walker& walker) { return walker.move == nullptr; });

  const bool biased = settings_.p != 1 || settings_.q != 1;
  const double top_bias = std::max({1.0, 1 / settings_.p, 1 / settings_.q});
  for (Walker& walker : walkers) {
    const NodeId next = walker.move->edges->end_draw(walker.node(), walker.choice, walker.random);
    std::int32_t& length = *walker.length;
    if (biased && length > 1 && ++walker.proposals < kMaxProposals &&
        walker.random.uniform() * top_bias >= bias(walker.nodes[length - 2], next))
      continue;
    walker.nodes[length++] = next;
    walker.proposals = 0;
    walker.place.state = walker.move->next;
    prefetch(walker.state(), next);
  }
}

void Walks::list(Index first, Index count, WalkList& out) const {
  out.nodes.resize(count * settings_.length);
  out.offsets.assign(count + 1, 0);  // at first, each walk's length follows its start
  const RandomKey key = key_.fork(Draws::walk);
  std::vector<Walker> walkers;
  walkers.reserve(std::min(count, kSideBySide));
  for (Index begin = 0; begin < count; begin += kSideBySide) {
    for (Index i = begin; i < std::min(count, begin + kSideBySide); ++i) {
      const Index number = (first + i) % size();
      Walker& walker = walkers.emplace_back(
          Walker{Random(key.fork(number)), &out.nodes[i * settings_.length], &out.offsets[i + 1]});
      walker.nodes[(*walker.length)++] = start(number, walker.random);
    }
    for (const Walker& walker : walkers) {
      for (const Adjacency& edges : graph_->leaving(graph_->types().type_of(walker.node())))
        edges.prefetch(walker.node());
    }
    for (Walker& walker : walkers) walker.place = enter(walker.node(), walker.random);
    while (!walkers.empty()) advance(walkers);
  }
  for (Index i = 0; i < count; ++i) {
    std::memmove(&out.nodes[out.offsets[i]], &out.nodes[i * settings_.length],
                 out.offsets[i + 1] * sizeof(NodeId));
    out.offsets[i + 1] += out.offsets[i];
  }
  out.nodes.resize(out.offsets.back());
}

Visits count_visits(const Walks& walks, int threads) {
  const Index rounds = divide_up(kWalksToCount, walks.round_size());
  const std::vector<std::int64_t> zeros(walks.graph().types().nodes());
  Visits visits{std::min(walks.size(), rounds * walks.round_size()), zeros, zeros};
  parallel_for(visits.walks, 256, threads, [&](Index begin, Index end) {
    WalkList list;
    walks.list(begin, end - begin, list);
    for (Index i = 0; i < list.size(); ++i) {
      const std::span<NodeId> walk = list[i];
      for (const NodeId node : walk) {
        __builtin_prefetch(&visits.places[node], 1);
        __builtin_prefetch(&visits.walks_through[node], 1);
      }
      std::ranges::sort(walk);
      // Sums of integers do not depend on the order of the threads.
      for (auto run = walk.begin(); run != walk.end();) {
        const auto after = std::find_if(run, walk.end(), [&](NodeId node) { return node != *run; });
        std::atomic_ref(visits.places[*run]).fetch_add(after - run, std::memory_order_relaxed);
        std::atomic_ref(visits.walks_through[*run]).fetch_add(1, std::memory_order_relaxed);
        run = after;
      }
    }
  });
  return visits;
}

}  // namespace carl
