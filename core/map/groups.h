// The groups that a map can colour its points by.
#pragma once

#include "core/model/model.h"

namespace carl {

/// The types that are few enough to sort other nodes by, such as venues or genres.
std::vector<TypeId> grouping_types(const Model& model);

/// The node of type `by` that each node is most strongly linked to. A type with no relation to `by` goes by
/// its neighbours, as an author does by the venues of their papers. A node with neither has kNoRow.
std::vector<Row> groups_of(const Model& model, TypeId by);

}  // namespace carl
