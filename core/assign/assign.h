// From a round to its assignment.
#pragma once

#include "core/assign/changes.h"
#include "core/assign/coverage.h"

namespace carl {

/// A bid of 1 outweighs nearly any difference in affinity.
inline constexpr float kBidWeight = 0.5F;

struct AssignOptions {
  Index per_paper = 3;
  std::optional<Index> max_load;  ///< with none, the loads are even
  std::optional<double> coauthors_since;
};

struct Outcome {
  std::vector<std::vector<Conflict>> conflicts;   ///< by paper
  AssignmentProblem problem;                      ///< whose scores are the affinities with the bids
  Assignment assignment;                          ///< each paper's best member first
  std::vector<std::vector<std::string>> reasons;  ///< beside the assignment
  std::vector<Gap> gaps;
  std::vector<PairChange> changes;
  Index lifted = 0;  ///< papers
};

/// The back end must be the CPU's. Throws InputError, with the papers or the limits that prevent it, if there
/// is no assignment.
Outcome assign(const RunContext& context, const ModelIndex& index, const Round& round,
               const AssignOptions& options);

}  // namespace carl
