#pragma once

#include "core/ranking/query.h"
#include "core/search/finder.h"

namespace carl {

/// The nodes of a type that a seed is linked to. Adds notes that say what they are.
///  - Where a relation joins the two types, they are the seed's neighbours, such as a paper's references.
///  - Where none does, they are two steps away and not through a hub, such as an author's co-authors.
///  - For a paper and its authors, or the like, the authors' co-authors count too.
/// A name in a record, or among a paper's authors, stands for every node that it may be.
std::vector<NodeId> linked_nodes(const ModelIndex& index, const Seed& seed, TypeId type,
                                 std::vector<std::string>& notes);

/// The nodes that one relation joins with a seed of the model's nodes, along the arc or, within one type,
/// either way. Adds a note likewise.
std::vector<NodeId> linked_by(const ModelIndex& index, const Seed& seed, ArcId arc,
                              std::vector<std::string>& notes);

}  // namespace carl
