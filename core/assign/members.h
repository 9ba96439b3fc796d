// Who the committee's members are in the model.
#pragma once

#include "core/assign/round.h"
#include "core/new_nodes/model_index.h"
#include "core/run/reporter.h"

namespace carl {

/// Sets each member's nodes. Throws one InputError for all the members whose names are ambiguous, and all
/// whom no paper, keyword or bid describes. `file` is for that message.
void find_members(const ModelIndex& index, const std::filesystem::path& file, Reporter& reporter,
                  Round& round);

}  // namespace carl
