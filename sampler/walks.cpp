#include "sampler/walks.h"

#include <atomic>
#include <cmath>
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

}  // namespace

Walks::Walks(const Graph& graph, std::vector<Route> routes, const WalkSettings& settings, RandomKey key)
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
  for (NodeId node{}; node < std::ssize(strengths); ++node) {
    if (strengths[node] <= 0) continue;
    starts_.push_back(node);
    std::swap(starts_.back(), starts_[random.below(static_cast<std::uint32_t>(starts_.size()))]);
    strengths[node] = static_cast<float>(std::pow(strengths[node], settings_.start_power));
  }
  if (settings_.start_power > 0) weighted_starts_ = AliasTable(strengths);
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

void Walks::append(Index number, std::vector<NodeId>& out) const {
  number %= size();
  Random random(key_.fork(Draws::walk).fork(number));
  out.push_back(start(number, random));
  auto [route, state] = enter(out.back(), random);

  const bool biased = settings_.p != 1 || settings_.q != 1;
  const double top_bias = std::max({1.0, 1 / settings_.p, 1 / settings_.q});
  for (int step = 1; step < settings_.length; ++step) {
    const NodeId node = out.back();
    for (int proposal = 1;; ++proposal) {
      const Route::Move* move = choose_move(route->states[state], node, random);
      if (move == nullptr) return;
      const NodeId next = move->edges->draw(node, random);
      if (!biased || step == 1 || proposal == kMaxProposals ||
          random.uniform() * top_bias < bias(out[out.size() - 2], next)) {
        out.push_back(next);
        state = move->next;
        break;
      }
    }
  }
}

Visits count_visits(const Walks& walks, int threads) {
  const Index rounds = divide_up(kWalksToCount, walks.round_size());
  const std::vector<std::int64_t> zeros(walks.graph().types().nodes());
  Visits visits{std::min(walks.size(), rounds * walks.round_size()), zeros, zeros};
  parallel_for(visits.walks, 1024, threads, [&](Index begin, Index end) {
    std::vector<NodeId> walk;
    for (Index number = begin; number < end; ++number) {
      walk.clear();
      walks.append(number, walk);
      std::ranges::sort(walk);
      // Sums of integers do not depend on the order of the threads.
      for (auto run = walk.begin(); run != walk.end();) {
        const auto after = std::upper_bound(run, walk.end(), *run);
        std::atomic_ref(visits.places[*run]).fetch_add(after - run, std::memory_order_relaxed);
        std::atomic_ref(visits.walks_through[*run]).fetch_add(1, std::memory_order_relaxed);
        run = after;
      }
    }
  });
  return visits;
}

}  // namespace carl
