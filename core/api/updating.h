#pragma once

#include "core/api/state.h"
#include "core/new_nodes/update.h"

namespace carl {

/// New records for a model, with the filters of its first training unless they set others.
Change addition_of(const Engine::Records& records, const Model& model, Reporter& reporter);

/// Revises the state's network and embeds what is new. `use` then applies the update, while the session is
/// still held. What the embedding has to say goes to `embedding_notes`.
void with_update(Engine::State& state, const Call& call, const std::function<Change(Session&)>& make_change,
                 UpdateOptions options, Reporter& embedding_notes, const std::function<void(Update&)>& use);

}  // namespace carl
