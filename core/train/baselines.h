#pragma once

#include "core/model/model.h"
#include "core/run/context.h"

namespace carl {

/// The objectives skip-gram and line: one vector a node, from the walks alone.
HostMatrix train_on_walks(const RunContext& context, const Model& model);

}  // namespace carl
