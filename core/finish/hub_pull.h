// Walks avoid hubs, so their edges are held out of all that comes before this step. It measures how much a
// type of hub says of its members, and moves them towards each other by that much. docs/method/method.md
// gives the formulas.
#pragma once

#include "core/model/model.h"
#include "core/run/context.h"

namespace carl {

/// Changes model.vectors, which it leaves at unit length, and reports what each type of hub is worth.
void pull_towards_hubs(const RunContext& context, Model& model);

}  // namespace carl
