// Outside works in a model. They get their vectors last, so that they change no other node's.
#pragma once

#include "core/model/model.h"

namespace carl {

/// Adds the works to a finished model, as its last type and its last relation.
void add_outside_works(OutsideWorks outside, Model& model);

/// Gives each outside work from this row on the mean direction of the nodes that cite it. The model's
/// matrices must end before that row.
void place_outside_works(Row first, Model& model);

}  // namespace carl
