#pragma once

#include "core/assign/assign.h"

namespace carl {

/// A few lines on the loads, the matches, the conflicts and the changes.
std::vector<std::string> assignment_summary(const Round& round, const Outcome& outcome);

/// The papers by their mean fits.
std::vector<int> worst_served_first(const Outcome& outcome);

/// The pairs that a member asked for in spite of a conflict.
std::vector<Pairing> bids_on_conflicts(const Round& round, const Outcome& outcome);

}  // namespace carl
