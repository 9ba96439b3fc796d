// A large conference has 50 million pairs, of which a few for each paper matter. So the flow is solved over
// some promising pairs, and its prices then show which others could improve it. Those are added until there
// are none, which proves the result the best over all pairs.
#include "core/assign/flow.h"

#include <lemon/network_simplex.h>
#include <lemon/static_graph.h>

#include <cmath>
#include <numeric>
#include <stdexcept>

#include "core/ranking/top_k.h"
#include "sampler/hash_map.h"

namespace carl {
namespace {

using Cost = long long;

constexpr double kCostUnit = 1e6;
/// Pairs that would lose less than this join too, as the next prices often favour them.
constexpr float kNearMiss = 0.003 * kCostUnit;
/// Within at most so many of the even load, each review of a member costs more than the last.
constexpr Index kLoadSteps = 32;

Cost cost_of(float score) {
  return -static_cast<Cost>(kCostUnit * score + (score < 0 ? -0.5 : 0.5));
}

/// The most that everyone can take, within their limits, without exceeding the reviews that are needed.
Index even_load(const AssignmentProblem& problem) {
  const auto total_at = [&](Index load) {
    Index total = 0;
    for (const Index limit : problem.limits) total += std::min(limit, load);
    return total;
  };
  const Index needed = total_demand(problem);
  Index load = 0;
  while (load < problem.scores.rows && total_at(load + 1) <= needed) ++load;
  return load;
}

/// Reviews flow from the papers, through the members, to a sink.
class FlowSolver {
 public:
  FlowSolver(const AssignmentProblem& problem, Index breadth)
      : problem_(problem),
        breadth_(breadth),
        papers_(static_cast<int>(problem.scores.rows)),
        members_(static_cast<int>(problem.scores.cols)),
        step_(static_cast<Cost>(4 * kCostUnit) * (std::min(papers_, members_) + 1)),
        move_((kLoadSteps + 1) * step_ * 2),
        even_load_(even_load(problem)),
        pairs_(papers_),
        prices_(papers_ + members_) {}

  Assignment solve() && {
    for (const auto& [pairing, moves] : problem_.kept) add_pair(pairing.first, pairing.second);
    for (const auto& [paper, member] : problem_.favoured) add_pair(paper, member);
    guess_prices();
    add_pairs(TopK::kAnyScore);
    // Dealt out in turn, the papers reach every member, whatever the scores.
    Index dealt = 0;
    for (int paper = 0; paper < papers_; ++paper) {
      for (Index turn = 0; turn < std::min<Index>(2 * problem_.demands[paper], members_); ++turn)
        add_pair(paper, static_cast<int>((dealt + turn) % members_));
      dealt += problem_.demands[paper];
    }
    Assignment assignment = solve_over_pairs();
    while (true) {
      const bool has_new_costs = widen_for(assignment);
      const bool has_new_pairs = add_pairs(-kNearMiss);
      if (!has_new_costs && !has_new_pairs) return assignment;
      assignment = solve_over_pairs();
    }
  }

 private:
  [[nodiscard]] bool is_open(int paper, int member) const {
    return problem_.scores.row(paper)[member] != kConflict && problem_.limits[member] > 0;
  }

  void add_pair(int paper, int member) {
    if (is_open(paper, member) && std::ranges::count(pairs_[paper], member) == 0)
      pairs_[paper].push_back(member);
  }

  /// Loads far from the even one are priced only once there are any. Returns whether there were.
  bool widen_for(const Assignment& assignment) {
    if (!problem_.even) return false;
    const Index before = reach_;
    for (int member = 0; const Index load : loads_of(assignment, members_)) {
      const bool is_at_low_limit = load == problem_.limits[member++] && load < even_load_;
      if (!is_at_low_limit) reach_ = std::clamp(std::abs(load - even_load_), reach_, kLoadSteps);
    }
    return reach_ > before;
  }

  /// From the mean scores, so that the first pairs are not all with the same few members or papers.
  void guess_prices() {
    for (int paper = 0; paper < papers_; ++paper) {
      for (int member = 0; member < members_; ++member) {
        const Cost cost = is_open(paper, member) ? cost_of(problem_.scores.row(paper)[member]) : 0;
        prices_[paper] -= cost;
        prices_[papers_ + member] += cost;
      }
    }
    for (int node = 0; node < papers_ + members_; ++node)
      prices_[node] /= node < papers_ ? members_ : papers_;
  }

  /// For each paper and each member, the few new pairs that gain most at the present prices, if they gain at
  /// least `least`. Returns whether any of them would improve the flow.
  bool add_pairs(float least) {
    const Index for_member = breadth_ * divide_up(papers_, members_);
    std::vector<TopK> by_member(members_, TopK(for_member, least));
    std::vector<char> taken(members_);
    bool any_gains = false;
    for (int paper = 0; paper < papers_; ++paper) {
      for (const int member : pairs_[paper]) taken[member] = 1;
      TopK best(breadth_, least);
      for (int member = 0; member < members_; ++member) {
        if (std::exchange(taken[member], 0) != 0 || !is_open(paper, member)) continue;
        const auto gain = static_cast<float>(prices_[papers_ + member] - prices_[paper] -
                                             cost_of(problem_.scores.row(paper)[member]));
        if (best.admits(gain)) best.offer(Row{member}, gain);
        if (by_member[member].admits(gain)) by_member[member].offer(Row{paper}, gain);
      }
      for (const ScoredRow& member : std::move(best).take()) {
        pairs_[paper].push_back(member.row);
        any_gains |= member.score > 0;
      }
    }
    for (int member = 0; member < members_; ++member) {
      for (const ScoredRow& paper : std::move(by_member[member]).take()) add_pair(paper.row, member);
    }
    return any_gains;
  }

  struct Network {
    std::vector<std::pair<int, int>> ends;  ///< in the order of their first ends
    std::vector<int> capacities;
    std::vector<Cost> costs;

    void add(int from, int to, Index capacity, Cost cost) {
      if (capacity <= 0) return;
      ends.emplace_back(from, to);
      capacities.push_back(static_cast<int>(capacity));
      costs.push_back(cost);
    }
  };

  /// One step of unevenness costs more than any chain of exchanges can gain, a move of a kept pair more
  /// than any steps, and an empty place more than any chain of moves.
  [[nodiscard]] Network network() const {
    const int sink = papers_ + members_;
    const Index longest_chain = std::min({std::ssize(problem_.kept), Index{papers_}, Index{members_}});
    const Cost empty_place = (kMovesOfPin * longest_chain + 1) * move_;
    Network arcs;
    for (int paper = 0; paper < papers_; ++paper) {
      for (const int member : pairs_[paper]) {
        const Cost saved = value_or(problem_.kept, Pairing{paper, member}, 0) * move_;
        const float favour = problem_.favoured.contains({paper, member}) ? kFavour : 0;
        arcs.add(paper, papers_ + member, 1, cost_of(problem_.scores.row(paper)[member] + favour) - saved);
      }
      arcs.add(paper, sink, problem_.demands[paper], empty_place);
    }
    for (int member = 0; member < members_; ++member) {
      const Index limit = std::min<Index>(problem_.limits[member], papers_);
      const Index lowest = problem_.even ? std::clamp<Index>(even_load_ - reach_, 0, limit) : limit;
      const Index highest = std::clamp(even_load_ + reach_, lowest, limit);
      const auto cost_at = [&](Index load) { return problem_.even ? (load - even_load_) * step_ : 0; };
      arcs.add(papers_ + member, sink, lowest, cost_at(even_load_ - reach_));
      for (Index load = lowest + 1; load <= highest; ++load)
        arcs.add(papers_ + member, sink, 1, cost_at(load));
      arcs.add(papers_ + member, sink, limit - highest, cost_at(highest + 1));
    }
    return arcs;
  }

  /// Sets the prices too.
  Assignment solve_over_pairs() {
    using Digraph = lemon::StaticDigraph;
    const Network arcs = network();
    const int sink = papers_ + members_;
    Digraph graph;
    graph.build(sink + 1, arcs.ends.begin(), arcs.ends.end());
    Digraph::ArcMap<int> capacities(graph);
    Digraph::ArcMap<Cost> costs(graph);
    for (int arc = 0; arc < graph.arcNum(); ++arc) {
      capacities[Digraph::arc(arc)] = arcs.capacities[arc];
      costs[Digraph::arc(arc)] = arcs.costs[arc];
    }
    Digraph::NodeMap<int> supplies(graph, 0);
    for (int paper = 0; paper < papers_; ++paper) {
      supplies[Digraph::node(paper)] = static_cast<int>(problem_.demands[paper]);
      supplies[Digraph::node(sink)] -= static_cast<int>(problem_.demands[paper]);
    }

    lemon::NetworkSimplex<Digraph, int, Cost> flow(graph);
    if (flow.upperMap(capacities).costMap(costs).supplyMap(supplies).run() != decltype(flow)::OPTIMAL)
      throw std::logic_error("the flow of reviews has no optimum");
    for (int node = 0; node < sink; ++node)
      prices_[node] = flow.potential(Digraph::node(node)) - flow.potential(Digraph::node(sink));
    Assignment assignment(papers_);
    for (int arc = 0; const auto& [from, to] : arcs.ends) {
      if (flow.flow(Digraph::arc(arc++)) > 0 && to != sink) assignment[from].push_back(to - papers_);
    }
    return assignment;
  }

  const AssignmentProblem& problem_;
  Index breadth_;
  int papers_, members_;
  Cost step_, move_;
  Index even_load_;
  Index reach_ = 1;           ///< from the even load, within which each review has its own cost
  Assignment pairs_;          ///< that the flow may use
  std::vector<Cost> prices_;  ///< of the papers, and then of the members
};

}  // namespace

Index total_demand(const AssignmentProblem& problem) {
  return std::reduce(problem.demands.begin(), problem.demands.end());
}

Index total_demand(const AssignmentProblem& problem, std::span<const int> papers) {
  Index total = 0;
  for (const int paper : papers) total += problem.demands[paper];
  return total;
}

std::vector<Index> loads_of(const Assignment& assignment, Index members) {
  std::vector<Index> loads(members);
  for (const std::vector<int>& own : assignment) {
    for (const int member : own) ++loads[member];
  }
  return loads;
}

Assignment best_assignment(const AssignmentProblem& problem, Index breadth) {
  return FlowSolver(problem, breadth).solve();
}

Shortage shortage_of(const AssignmentProblem& problem, const Assignment& assignment) {
  // From the papers that lack a review, to the members who could give it but are full, to the papers that
  // fill them.
  Shortage shortage;
  Assignment papers_of(problem.scores.cols);
  std::vector<bool> has_paper(assignment.size());
  std::vector<bool> has_member(problem.scores.cols);
  const auto add_paper = [&](int paper) {
    if (!has_paper[paper]) shortage.papers.push_back(paper);
    has_paper[paper] = true;
  };
  for (int paper = 0; paper < std::ssize(assignment); ++paper) {
    for (const int member : assignment[paper]) papers_of[member].push_back(paper);
    shortage.missing += problem.demands[paper] - std::ssize(assignment[paper]);
    if (std::ssize(assignment[paper]) < problem.demands[paper]) add_paper(paper);
  }
  for (std::size_t next = 0; next < shortage.papers.size();) {
    const int paper = shortage.papers[next++];
    for (int member = 0; member < problem.scores.cols; ++member) {
      if (has_member[member] || problem.scores.row(paper)[member] == kConflict ||
          std::ranges::count(assignment[paper], member) > 0)
        continue;
      has_member[member] = true;
      shortage.members.push_back(member);
      std::ranges::for_each(papers_of[member], add_paper);
    }
  }
  return shortage;
}

}  // namespace carl
