#pragma once

#include "core/model.h"

namespace carl {

/// The objectives skip-gram and line: one vector a node, from the walks alone.
HostMatrix train_on_walks(const Workplace& place, const Model& model);

}  // namespace carl
