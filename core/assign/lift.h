#pragma once

#include "core/assign/flow.h"

namespace carl {

/// The score without what a bid has added, since a member's wish does not make a paper well served.
double fit_of(const AssignmentProblem& problem, Pairing pairing);

/// The mean fit of a paper's members, or 0 if it has none.
double mean_fit(const AssignmentProblem& problem, const Assignment& assignment, int paper);

/// Gives better members to the papers with the lowest mean fits, at a cost of at most 1% of the whole. A
/// paper that gives way stays above what the other had, and the loads stay within their limits and as even as
/// they were. No pair that is kept, favoured or asked for is made or given up. Returns the number of papers
/// that were lifted.
Index lift_worst(const AssignmentProblem& problem, Assignment& assignment);

}  // namespace carl
