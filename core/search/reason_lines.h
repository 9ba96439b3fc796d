#pragma once

#include "core/new_nodes/model_index.h"
#include "core/ranking/query.h"

namespace carl {

/// A result's reason in words, which say who cites whom.
std::vector<ReasonLine> reason_lines(const ModelIndex& index, const Seed& seed, const Hit& hit);

}  // namespace carl
