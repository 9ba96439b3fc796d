// The flow and the lift, on seeded problems.
#include <numeric>
#include <set>

#include "core/assign/lift.h"
#include "kernels/random.h"
#include "sampler/hash_map.h"
#include "test/support/catch.h"

namespace carl::test {
namespace {

AssignmentProblem draw_problem(Random& random, Index papers, Index members) {
  AssignmentProblem problem{HostMatrix::zeros(papers, members), {}, {}, random.below(2) == 0};
  for (Index paper = 0; paper < papers; ++paper) problem.demands.push_back(1 + random.below(2));
  const float conflicts = 0.4F * random.uniform();
  const std::uint32_t levels = random.below(2) == 0 ? 3 : 1000;  // few levels make many ties
  for (float& score : problem.scores.values)
    score =
        random.uniform() < conflicts ? kConflict : static_cast<float>(random.below(levels)) / levels - 0.25F;
  for (Index member = 0; member < members; ++member)
    problem.limits.push_back(random.below(3) == 0 ? random.below(3) : papers);
  for (Index count = random.below(2) == 0 ? 0 : papers; count > 0; --count) {
    const Pairing pairing(random.below(papers), random.below(members));
    if (problem.scores.row(pairing.first)[pairing.second] != kConflict)
      problem.kept[pairing] = 1 + static_cast<int>(random.below(kMovesOfPin));
  }
  return problem;
}

/// What a solution is judged by, most important first; higher is better.
struct Merit {
  Index filled = 0;
  Index kept = 0;
  Index evenness = 0;
  double total = 0;

  auto operator<=>(const Merit&) const = default;
};

Index needed_by(const AssignmentProblem& problem) {
  return std::reduce(problem.demands.begin(), problem.demands.end());
}

Merit merit_of(const AssignmentProblem& problem, const Assignment& assignment) {
  Merit merit;
  for (const Index load : loads_of(assignment, problem.scores.cols)) {
    merit.filled += load;
    if (problem.even) merit.evenness -= load * load;
  }
  for (int paper = 0; paper < problem.scores.rows; ++paper) {
    for (const int member : assignment[paper]) {
      merit.total += problem.scores.row(paper)[member];
      merit.kept += value_or(problem.kept, Pairing{paper, member}, 0);
    }
  }
  return merit;
}

bool keeps_rules(const AssignmentProblem& problem, const Assignment& assignment) {
  for (Index paper = 0; const std::vector<int>& members : assignment) {
    if (std::ssize(members) > problem.demands[paper] ||
        std::set(members.begin(), members.end()).size() < members.size())
      return false;
    if (std::ranges::any_of(members,
                            [&](int member) { return problem.scores.row(paper)[member] == kConflict; }))
      return false;
    ++paper;
  }
  return std::ranges::equal(loads_of(assignment, problem.scores.cols), problem.limits, std::less_equal{});
}

/// Tries every set of members for this paper and the later ones.
Merit brute_force(const AssignmentProblem& problem, Assignment& partial, std::size_t paper) {
  if (paper == partial.size()) return merit_of(problem, partial);
  Merit best{-1};
  for (unsigned set = 0; set < 1U << problem.scores.cols; ++set) {
    if (std::popcount(set) > problem.demands[paper]) continue;
    for (int member = 0; member < problem.scores.cols; ++member) {
      if ((set >> member & 1) != 0) partial[paper].push_back(member);
    }
    if (keeps_rules(problem, partial)) best = std::max(best, brute_force(problem, partial, paper + 1));
    partial[paper].clear();
  }
  return best;
}

void check_same_merit(const Merit& found, const Merit& best) {
  CHECK(found.filled == best.filled);
  CHECK(found.kept == best.kept);
  CHECK(found.evenness == best.evenness);
  CHECK(found.total == Approx(best.total).margin(1e-4));
}

TEST_CASE("the flow finds the optimum that brute force does") {
  Random random({1});
  int full = 0;
  for (int trial = 0; trial < 300; ++trial) {
    CAPTURE(trial);
    const Index papers = 1 + random.below(4);
    const AssignmentProblem problem = draw_problem(random, papers, 1 + random.below(5));
    const Assignment assignment = best_assignment(problem, 1);
    REQUIRE(keeps_rules(problem, assignment));
    Assignment partial(papers);
    const Merit best = brute_force(problem, partial, 0);
    check_same_merit(merit_of(problem, assignment), best);
    full += best.filled == needed_by(problem) ? 1 : 0;
  }
  CHECK((full > 100 && full < 280));
}

TEST_CASE("a flow that starts from a few pairs ends where one over all pairs does") {
  Random random({2});
  for (int trial = 0; trial < 40; ++trial) {
    CAPTURE(trial);
    const Index papers = 20 + random.below(60);
    const AssignmentProblem problem = draw_problem(random, papers, 10 + random.below(60));
    check_same_merit(merit_of(problem, best_assignment(problem, 1)),
                     merit_of(problem, best_assignment(problem, 1000)));
  }
}

TEST_CASE("a shortage names papers that need more than their members can give") {
  Random random({3});
  int shortages = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Index papers = 2 + random.below(8);
    const AssignmentProblem problem = draw_problem(random, papers, 2 + random.below(3));
    const Shortage shortage = shortage_of(problem, best_assignment(problem));
    Index supply = 0;
    for (Index member = 0; member < problem.scores.cols; ++member) {
      const auto may_review = [&](int paper) { return problem.scores.row(paper)[member] != kConflict; };
      supply += std::min<Index>(problem.limits[member], std::ranges::count_if(shortage.papers, may_review));
    }
    Index needed = 0;
    for (const int paper : shortage.papers) needed += problem.demands[paper];
    CHECK(needed - supply == shortage.missing);
    shortages += shortage.missing > 0 ? 1 : 0;
  }
  CHECK(shortages > 20);
}

TEST_CASE("lifting keeps every rule, costs at most 1%, and never lowers the worst paper") {
  Random random({4});
  int raised = 0;
  for (int trial = 0; trial < 200; ++trial) {
    CAPTURE(trial);
    const Index papers = 10 + random.below(30);
    AssignmentProblem problem = draw_problem(random, papers, 10 + random.below(20));
    for (Index& limit : problem.limits) limit = std::min(limit, 2 + needed_by(problem) / problem.scores.cols);
    Assignment assignment = best_assignment(problem);
    const auto worst = [&] {
      double lowest = 2;
      for (int paper = 0; paper < papers; ++paper)
        lowest = std::min(lowest, mean_fit(problem, assignment, paper));
      return lowest;
    };
    const Merit before = merit_of(problem, assignment);
    const double worst_before = worst();
    lift_worst(problem, assignment);
    REQUIRE(keeps_rules(problem, assignment));
    const Merit after = merit_of(problem, assignment);
    CHECK((after.filled == before.filled && after.kept == before.kept && after.evenness == before.evenness));
    CHECK(after.total >= 0.99 * before.total - 1e-6);
    CHECK(worst() >= worst_before);
    raised += worst() > worst_before ? 1 : 0;
  }
  CHECK(raised > 0);
}

TEST_CASE("a paper that the flow has sacrificed is lifted, if that is cheap") {
  AssignmentProblem problem{{2, 2, {0.9F, 0.49F, 0.5F, 0.1F}}, {1, 1}, {1, 1}, true};
  Assignment assignment = best_assignment(problem);
  REQUIRE(assignment == Assignment{{0}, {1}});
  Assignment dear = assignment;
  problem.scores.values[1] = 0.495F;
  CHECK(lift_worst(problem, assignment) == 1);
  CHECK(assignment == Assignment{{1}, {0}});
  problem.scores.values[1] = 0.45F;
  CHECK(lift_worst(problem, dear) == 0);
}

TEST_CASE("a bid does not make its paper give up its other reviewers") {
  // The second paper would gain from the first one's other member, who is all that the first really has.
  AssignmentProblem problem{{2, 4, {0.6F, 0.4F, 0.3F, 0, 0, 0.395F, 0.3F, 0.2F}}, {2, 2}, {1, 1, 1, 1}, true};
  Assignment assignment{{0, 1}, {2, 3}};
  Assignment without_bid = assignment;
  REQUIRE(lift_worst(problem, without_bid) == 1);
  problem.bonuses[{0, 0}] = 0.5F;
  lift_worst(problem, assignment);
  CHECK(assignment == Assignment{{0, 1}, {2, 3}});
}

}  // namespace
}  // namespace carl::test
