// Finds a model's topics, and keeps them through its updates. docs/reference/topics.md gives the method.
#pragma once

#include "core/model/model.h"

namespace carl {

/// The result does not depend on the number of threads.
Topics find_topics(const Model& model, int threads);

/// Each node that is in no topic joins the subtopic whose members are most like it, and no other node moves.
/// A model that has no topics gains them.
void place_in_topics(Model& model, int threads);

/// Takes out of the labels every term that the model's names and texts no longer have.
void forget_unused_terms(Model& model);

}  // namespace carl
