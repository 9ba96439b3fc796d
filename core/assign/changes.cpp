#include "core/assign/changes.h"

#include <fmt/format.h>

namespace carl {
namespace {

using Issued = EarlierPair::Issued;
using ConflictsByPaper = std::span<const std::vector<Conflict>>;

std::span<const EarlierPair> earlier_pairs(const Round& round) {
  return round.earlier ? std::span(*round.earlier) : std::span<const EarlierPair>();
}

bool is_finished(const Round& round, const EarlierPair& pair) {
  return value_or(round.unreviewed, pair.paper_id, Unreviewed::withdrawn) == Unreviewed::finished;
}

/// Why the pair cannot stay, or an empty string.
std::string obstacle_to(const Round& round, ConflictsByPaper conflicts, const EarlierPair& pair) {
  const auto [paper, member] = pair.pairing;
  if (pair.is_declined) return std::string(kDeclined);
  if (is_finished(round, pair)) return std::string(kPaperFinished);
  if (paper == kNotInRound) return std::string(kPaperLeft);
  if (member == kNotInRound) return std::string(kMemberLeft);
  if (round.members[member].quota == 0 && !round.members[member].has_other_role)
    return "the member takes no submissions";
  const Conflict* const conflict = gravest_conflict(conflicts[paper], member);
  return conflict == nullptr ? ""
                             : fmt::format("conflict ({}): {}", name_of(conflict->cause), conflict->detail);
}

}  // namespace

std::string_view name_of(PairChange::Kind kind) {
  static constexpr auto kNames = std::to_array<std::string_view>({"kept", "added", "removed", "left out"});
  return kNames[static_cast<int>(kind)];
}

std::map<Pairing, int> pairs_to_keep(const Round& round, ConflictsByPaper conflicts) {
  std::map<Pairing, int> kept;
  for (const EarlierPair& pair : earlier_pairs(round)) {
    if (obstacle_to(round, conflicts, pair).empty())
      kept[pair.pairing] = pair.issued == Issued::no ? kMovesOfPin : 1;
  }
  return kept;
}

std::vector<PairChange> list_changes(const Round& round, ConflictsByPaper conflicts,
                                     const Assignment& assignment) {
  std::map<Pairing, Issued> earlier;
  for (const EarlierPair& pair : earlier_pairs(round)) earlier[pair.pairing] = pair.issued;
  std::vector<PairChange> changes;
  for (int paper = 0; paper < std::ssize(assignment); ++paper) {
    for (const int place : assignment[paper]) {
      const Member& member = round.members[place];
      const auto before = earlier.find({paper, place});
      const bool is_kept = before != earlier.end() && before->second == Issued::yes;
      changes.push_back({round.papers[paper].id, member.label, member.email,
                         is_kept ? PairChange::Kind::kept : PairChange::Kind::added,
                         is_kept || before == earlier.end() ? "" : "pinned"});
    }
  }
  for (const EarlierPair& pair : earlier_pairs(round)) {
    std::string cause = obstacle_to(round, conflicts, pair);
    if (cause.empty() && std::ranges::count(assignment[pair.pairing.first], pair.pairing.second) > 0)
      continue;
    if (cause.empty()) cause = "there is no assignment within the limits that keeps every pair";
    // The reviews of a decided submission stay in the conference's system.
    const bool is_removed = pair.issued != Issued::no && !is_finished(round, pair);
    changes.push_back({pair.paper_id, pair.reviewer, pair.email,
                       is_removed ? PairChange::Kind::removed : PairChange::Kind::left_out,
                       std::move(cause)});
  }
  return changes;
}

}  // namespace carl
