#pragma once

#include "core/model/model.h"
#include "core/run/context.h"
#include "sampler/walks.h"

namespace carl {

/// Adds the walks `first` to `first + count - 1` to the lists.
void add_walks(const Walks& walks, Index first, Index count, TokenLists& out);

/// The objectives skip-gram and line: one vector a node, from the walks alone.
HostMatrix train_on_walks(const RunContext& context, const Model& model);
/// The most of the back end's memory that it takes. This costs a pass over the walks, whose lengths size a
/// batch.
Index walk_training_bytes(const RunContext& context, const Model& model);

}  // namespace carl
