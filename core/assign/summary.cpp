#include "core/assign/summary.h"

#include <fmt/format.h>

#include <numeric>

#include "core/assign/lift.h"
#include "core/read/formats/fields.h"
#include "core/text/strings.h"

namespace carl {
namespace {

constexpr std::size_t kExamplesInLine = 3;

std::string load_sentence(const Round& round, const Outcome& outcome) {
  const AssignmentProblem& problem = outcome.problem;
  std::vector<Index> loads;
  for (std::size_t member = 0; const Index load : loads_of(outcome.assignment, std::ssize(round.members))) {
    if (problem.limits[member++] > 0) loads.push_back(load);
  }
  const auto [lightest, heaviest] = std::ranges::minmax(loads);
  const auto [fewest, most] = std::ranges::minmax(problem.demands);
  return fmt::format("Assigned {}{} to each of {}. The loads of the {} run from {} to {}.",
                     fewest < most ? fmt::format("{} to ", fewest) : "", counted(most, "reviewer"),
                     counted(std::ssize(round.papers), "submission"), counted(std::ssize(loads), "member"),
                     lightest, heaviest);
}

std::string match_sentence(const Outcome& outcome) {
  const std::vector<int> papers = worst_served_first(outcome);
  const auto mean_of = [&](int paper) { return mean_fit(outcome.problem, outcome.assignment, paper); };
  std::string text =
      fmt::format("A submission's mean affinity is {:.3f} at the median and {:.3f} at the lowest.",
                  mean_of(papers[papers.size() / 2]), mean_of(papers.front()));
  if (outcome.lifted > 0)
    text += fmt::format(" Exchanges gave better reviewers to {}.",
                        counted(outcome.lifted, "poorly served submission"));
  return text;
}

void add_changes(const Outcome& outcome, std::vector<std::string>& lines) {
  const auto count = [&](PairChange::Kind kind) {
    return std::ranges::count(outcome.changes, kind, &PairChange::kind);
  };
  lines.push_back(fmt::format("Since the kept round: {} kept, {} added and {} removed.",
                              counted(count(PairChange::Kind::kept), "pair"), count(PairChange::Kind::added),
                              count(PairChange::Kind::removed)));
  std::vector<std::string> dropped;
  for (const PairChange& one : outcome.changes) {
    const bool is_old_news = one.kind == PairChange::Kind::left_out && is_remembered(one.cause);
    if (one.kind >= PairChange::Kind::removed && !is_old_news)
      dropped.push_back(fmt::format("{} from {} ({})", one.reviewer, one.paper, one.cause));
  }
  if (!dropped.empty()) lines.push_back(fmt::format("Dropped {}.", some_of(dropped, "; ", kExamplesInLine)));
}

void add_ignored_input(const Round& round, const Outcome& outcome, std::vector<std::string>& lines) {
  std::vector<std::string> bids, entries;
  for (const auto& [paper, member] : bids_on_conflicts(round, outcome))
    bids.push_back(fmt::format("{} for {}", round.members[member].label, round.papers[paper].id));
  if (!bids.empty())
    lines.push_back(fmt::format("Ignored {} on a conflict: {}.", counted(std::ssize(bids), "bid"),
                                some_of(bids, "; ", kExamplesInLine)));
  entries.reserve(round.unmatched.size());
  for (const Unmatched& one : round.unmatched)
    entries.push_back(fmt::format("'{}' at {}", excerpt(one.entry), one.where.text()));
  if (!entries.empty())
    lines.push_back(
        fmt::format("These entries or columns had no effect: {}.", some_of(entries, "; ", kExamplesInLine)));
}

void add_unknowns(const Round& round, std::vector<std::string>& lines) {
  const auto count_papers = [&](const auto& test) { return std::ranges::count_if(round.papers, test); };
  if (const Index anonymous = count_papers([](const Paper& paper) { return paper.authors.empty(); });
      anonymous > 0)
    lines.push_back(fmt::format("The authors of {} are not known, so their conflicts could not be found.",
                                counted(anonymous, "submission")));
  const Index unplaced = count_papers([](const Paper& paper) {
    return paper.affiliations.empty() && paper.entry.affiliations.empty() && paper.entry.emails.empty();
  });
  const Index homeless = std::ranges::count_if(round.members, [](const Member& member) {
    return member.quota != 0 && member.affiliations.empty() && member.domains.empty() && member.email.empty();
  });
  if (unplaced > 0)
    lines.push_back(
        fmt::format("No institution is known for {}, so colleagues may review them. Give them a column named "
                    "affiliations or emails.",
                    counted(unplaced, "submission")));
  if (homeless > 0)
    lines.push_back(
        fmt::format("No institution is known for {}, so they may review colleagues. Give the committee a "
                    "column named affiliation or email, as those of their old papers are not used.",
                    counted(homeless, "member")));
}

}  // namespace

std::vector<int> worst_served_first(const Outcome& outcome) {
  std::vector<int> papers(outcome.assignment.size());
  std::iota(papers.begin(), papers.end(), 0);
  std::ranges::stable_sort(papers, {},
                           [&](int paper) { return mean_fit(outcome.problem, outcome.assignment, paper); });
  return papers;
}

std::vector<Pairing> bids_on_conflicts(const Round& round, const Outcome& outcome) {
  std::vector<Pairing> pairs;
  for (const auto& [pairing, bid] : round.bids) {
    if (bid > 0 && gravest_conflict(outcome.conflicts[pairing.first], pairing.second) != nullptr)
      pairs.push_back(pairing);
  }
  return pairs;
}

std::vector<std::string> assignment_summary(const Round& round, const Outcome& outcome) {
  std::vector lines{load_sentence(round, outcome), match_sentence(outcome),
                    fmt::format("Pairs left out for a conflict, by their gravest cause: {}.",
                                counts_by_cause(outcome.conflicts))};
  if (round.earlier) add_changes(outcome, lines);
  add_ignored_input(round, outcome, lines);
  add_unknowns(round, lines);
  return lines;
}

}  // namespace carl
