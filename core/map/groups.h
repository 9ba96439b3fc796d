// The groups that a map can colour its points by.
#pragma once

#include "core/model/model.h"

namespace carl {

/// The types that are few enough to sort other nodes by, such as venues or genres.
std::vector<TypeId> grouping_types(const Model& model);

/// The row of type `by` that each node is most strongly linked to. A type with no relation to `by` goes by
/// its neighbours, as an author does by the venues of their papers. A node with neither has -1.
std::vector<std::int32_t> groups_of(const Model& model, TypeId by);

}  // namespace carl
