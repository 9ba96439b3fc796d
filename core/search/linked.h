#pragma once

#include "core/search/finder.h"
#include "core/search/query.h"

namespace carl {

/// The nodes of a type that a query is linked to, with notes that say so.
///  - Where a relation joins the two types, they are its neighbours: a paper's references, an author's
///  papers.
///  - Where none does, they are two steps away, and not through a hub: an author's co-authors or venues.
///  - From a type with records to one without, the neighbours' own such links count too: a submission's
///    authors, and their co-authors. A stranger to the model stands for everyone whose name fits.
std::vector<NodeId> linked_nodes(ModelIndex& index, Finder& finder, const Query& query, TypeId type,
                                 std::vector<std::string>& notes);

}  // namespace carl
