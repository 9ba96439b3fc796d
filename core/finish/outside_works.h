// Outside works in a model. They get their vectors last, so that they change no other node's.
#pragma once

#include "core/model/model.h"

namespace carl {

/// Adds the works to a finished model, as its last type and its last relation.
void add_outside_works(OutsideWorks outside, Model& model);

/// Gives each outside work whose vector is zero the mean direction of the nodes that cite it.
void place_outside_works(Model& model);

}  // namespace carl
