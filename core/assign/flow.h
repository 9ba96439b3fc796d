// The assignment with the largest total score, as a min-cost flow.
#pragma once

#include <limits>
#include <map>
#include <set>

#include "core/assign/pairing.h"
#include "kernels/host_matrix.h"

namespace carl {

/// The score of a pair that must not be chosen.
inline constexpr float kConflict = -std::numeric_limits<float>::infinity();

/// A pair that a chair has chosen gives way later than one that was only kept.
inline constexpr int kMovesOfPin = 2;

/// More than most differences in affinity among a paper's best members.
inline constexpr float kFavour = 0.1F;

struct AssignmentProblem {
  HostMatrix scores;  ///< a row for each paper and a column for each member; from -1 to 2, or kConflict
  std::vector<Index> demands;  ///< by paper, its reviewers
  std::vector<Index> limits;   ///< by member, the most papers
  bool even = false;           ///< whether the loads must be as even as the limits and the conflicts allow
  /// Pairs to keep, which are no conflicts. Giving one up counts as so many moves, from 1 to kMovesOfPin.
  std::map<Pairing, int> kept{};
  /// The part of a score that a bid has added, where that is above zero.
  std::map<Pairing, float> bonuses{};
  /// Pairs that count for kFavour more than their scores.
  std::set<Pairing> favoured{};
};

/// Each paper's members.
using Assignment = std::vector<std::vector<int>>;

/// The reviews that all papers need, or that some do.
Index total_demand(const AssignmentProblem& problem);
Index total_demand(const AssignmentProblem& problem, std::span<const int> papers);

std::vector<Index> loads_of(const Assignment& assignment, Index members);

/// Fills as many places as can be filled, with the fewest moves of kept pairs. It then evens the loads if the
/// problem asks for it, and of all such assignments gives one with the largest total, to six decimals of each
/// score. `breadth` changes only the time.
Assignment best_assignment(const AssignmentProblem& problem, Index breadth = 12);

/// Papers that together need more reviews than those who may review them can give.
struct Shortage {
  std::vector<int> papers;
  std::vector<int> members;  ///< those of them who are at their limits
  Index missing = 0;         ///< reviews
};

/// For a result of best_assignment. It has no papers if every place is filled.
Shortage shortage_of(const AssignmentProblem& problem, const Assignment& assignment);

}  // namespace carl
