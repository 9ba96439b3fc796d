// Reads the assignment that a round goes on from, and works out what the chair has changed in it by hand.
#pragma once

#include "core/assign/round.h"
#include "core/config/config.h"
#include "core/run/reporter.h"

namespace carl {

/// Sets the round's earlier pairs, and adds the members and the submissions that have left it. If the file is
/// a run's own assignment.csv, the changes.csv beside it tells which rows were deleted or added since. Throws
/// InputError.
void read_earlier_round(const std::filesystem::path& path, const Config::Data& data, Reporter& reporter,
                        Round& round);

}  // namespace carl
