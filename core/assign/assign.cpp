#include "core/assign/assign.h"

#include <fmt/format.h>

#include "core/assign/lift.h"
#include "core/assign/roles.h"
#include "core/model/distinct.h"
#include "core/text/strings.h"
#include "kernels/error.h"

namespace carl {
namespace {

constexpr Index kMostPairs = 500'000'000;

/// A paper with more kept reviewers than it needs has them all.
std::vector<Index> demands_of(const Round& round, const AssignOptions& options,
                              const std::map<Pairing, int>& kept) {
  std::vector<Index> demands(round.papers.size());
  for (const auto& [pairing, moves] : kept) ++demands[pairing.first];
  for (std::size_t place = 0; const Paper& paper : round.papers) {
    demands[place] = std::max<Index>(demands[place], paper.entry.reviews_needed.value_or(options.per_paper));
    ++place;
  }
  return demands;
}

std::vector<Index> limits_of(const Round& round, const AssignOptions& options,
                             const AssignmentProblem& problem) {
  const Index papers = std::ssize(round.papers);
  std::vector<Index> limits;
  Index total = 0;
  for (const Member& member : round.members)
    total += limits.emplace_back(
        std::min({papers, options.max_load.value_or(papers), member.quota.value_or(papers)}));
  for (const auto& [pairing, moves] : problem.kept) {
    if (!round.members[pairing.second].has_other_role) continue;
    ++limits[pairing.second];
    ++total;
  }
  const Index needed = total_demand(problem);
  if (total >= needed) return limits;
  const bool has_quotas =
      std::ranges::any_of(round.members, [](const Member& member) { return member.quota.has_value(); });
  throw InputError(fmt::format(
      "there is no assignment: {} need {}, and the {} can give {}{}{}. Lower --per-paper, {}or "
      "add reviewers",
      counted(papers, "submission"), counted(needed, "review"), counted(std::ssize(limits), "member"), total,
      options.max_load ? fmt::format(" under --max-load {}", *options.max_load) : "",
      has_quotas ? " with their quotas" : "", options.max_load || has_quotas ? "raise the limits, " : ""));
}

/// Those of other tracks, unless a pair is kept, and those with conflicts.
std::vector<int> ineligible_members(const Outcome& outcome, const Tracks& tracks, int paper) {
  std::vector<int> members = tracks.outsiders(paper);
  std::erase_if(members, [&](int member) { return outcome.problem.kept.contains({paper, member}); });
  for (const Conflict& conflict : outcome.conflicts[paper]) members.push_back(conflict.member);
  sort_distinct(members);
  return members;
}

void require_free_members(const Round& round, const Tracks& tracks, const Outcome& outcome) {
  const AssignmentProblem& problem = outcome.problem;
  const auto is_willing = [&](int member) { return problem.limits[member] > 0; };
  const Index willing = std::ssize(problem.limits) - std::ranges::count(problem.limits, 0);
  std::vector<std::string> lines;
  for (int paper = 0; paper < std::ssize(round.papers); ++paper) {
    const Index free =
        willing - std::ranges::count_if(ineligible_members(outcome, tracks, paper), is_willing);
    if (free >= problem.demands[paper]) continue;
    std::string causes = counts_by_cause({&outcome.conflicts[paper], 1});
    if (const std::size_t outsiders = tracks.outsiders(paper).size(); outsiders > 0)
      causes += fmt::format("; of other tracks: {}", outsiders);
    lines.push_back(fmt::format("{} ('{:.60}') has {} and needs {}; conflicts: {}", round.papers[paper].id,
                                round.papers[paper].title, free, problem.demands[paper], causes));
  }
  if (lines.empty()) return;
  throw InputError(
      fmt::format("there is no assignment, as these submissions have too few members with no conflict:\n  "
                  "{}\nAdd reviewers or lower --per-paper. Where co-authors are the cause, --coauthors-since "
                  "counts only recent ones",
                  some_of(lines, "\n  ", 20)));
}

void require_full(const Round& round, const Outcome& outcome) {
  const Shortage shortage = shortage_of(outcome.problem, outcome.assignment);
  if (shortage.papers.empty()) return;
  std::vector<std::string> papers, members;
  for (const int paper : shortage.papers) papers.push_back(round.papers[paper].id);
  for (const int member : shortage.members)
    members.push_back(
        fmt::format("{} (at most {})", round.members[member].label, outcome.problem.limits[member]));
  const Index needed = total_demand(outcome.problem, shortage.papers);
  throw InputError(
      fmt::format("there is no assignment: {} ({}) need {}, and the members with no conflict can give them "
                  "{}. Raise --max-load or "
                  "the quotas of these members, or add reviewers: {}",
                  counted(std::ssize(papers), "submission"), some_of(papers, ", ", 20),
                  counted(needed, "review"), needed - shortage.missing, some_of(members, "; ", 20)));
}

void solve(const Round& round, Outcome& outcome) {
  outcome.assignment = best_assignment(outcome.problem);
  require_full(round, outcome);
  outcome.lifted = lift_worst(outcome.problem, outcome.assignment);
}

/// Solves again with the bids for papers. Each of those papers favours the reviewers that it has without
/// them, so that a bid costs it only the one whom the bidder replaces.
void grant_bids(const Round& round, Outcome& outcome) {
  AssignmentProblem& problem = outcome.problem;
  for (const auto& [pairing, bid] : round.bids) {
    const auto [paper, bidder] = pairing;
    float& score = problem.scores.row(paper)[bidder];
    if (bid <= 0 || score == kConflict) continue;
    score += problem.bonuses[pairing] = kBidWeight * bid;
    for (const int member : outcome.assignment[paper]) problem.favoured.emplace(paper, member);
  }
  // A bidder counts for as much, or a weak bid could never be granted.
  for (const auto& [pairing, bonus] : problem.bonuses) problem.favoured.insert(pairing);
  if (!problem.bonuses.empty()) solve(round, outcome);
}

void explain(const Round& round, const Affinity& affinity, Outcome& outcome) {
  for (int paper = 0; paper < std::ssize(round.papers); ++paper) {
    std::vector<int>& members = outcome.assignment[paper];
    std::ranges::sort(members, {}, [&](int member) {
      return std::pair(-outcome.problem.scores.row(paper)[member], member);
    });
    std::vector<std::string>& reasons = outcome.reasons.emplace_back();
    for (const int member : members) {
      reasons.push_back(affinity.reason({paper, member}));
      if (const auto bid = round.bids.find({paper, member}); bid != round.bids.end())
        reasons.back() += bid->second > 0 ? "; asked for it" : "; asked not to have it";
    }
  }
}

}  // namespace

Outcome assign(const RunContext& context, const ModelIndex& index, const Round& round,
               const AssignOptions& options) {
  if (const Index pairs = std::ssize(round.papers) * std::ssize(round.members); pairs > kMostPairs)
    throw InputError(fmt::format(
        "the submissions and the members make {} pairs, and the limit is {}; assign one track at a time",
        pairs, kMostPairs));
  Outcome outcome{.conflicts = find_conflicts(round, index.known(), options.coauthors_since)};
  AssignmentProblem& problem = outcome.problem;
  problem.kept = pairs_to_keep(round, outcome.conflicts);
  problem.demands = demands_of(round, options, problem.kept);
  problem.limits = limits_of(round, options, problem);
  problem.even = !options.max_load;
  const Tracks tracks(round);
  require_free_members(round, tracks, outcome);

  const Affinity affinity(context, index, round);
  problem.scores = affinity.scores();
  for (const auto& [pairing, bid] : round.bids)
    problem.scores.row(pairing.first)[pairing.second] += kBidWeight * std::min(bid, 0.0F);
  for (int paper = 0; paper < problem.scores.rows; ++paper) {
    for (const int member : ineligible_members(outcome, tracks, paper))
      problem.scores.row(paper)[member] = kConflict;
  }
  solve(round, outcome);
  grant_bids(round, outcome);
  explain(round, affinity, outcome);
  outcome.changes = list_changes(round, outcome.conflicts, outcome.assignment);
  outcome.gaps = find_gaps(round, affinity, outcome.problem, outcome.assignment);
  return outcome;
}

}  // namespace carl
