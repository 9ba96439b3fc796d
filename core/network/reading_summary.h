#pragma once

#include "core/network/builder.h"
#include "core/network/intake.h"

namespace carl {

/// Says what the records became, and what was left out. Throws InputError if no paper is left.
void report_reading(const Built& built, const Intake& intake, const BadRecords& bad, Reporter& reporter);

}  // namespace carl
