// What new records do to a model's outside works.
#pragma once

#include "core/new_nodes/growth.h"

namespace carl {

/// For a model that has outside works, and has just grown by the records. A work whose record has come
/// becomes that node. The new nodes are linked to the works that they cite, and a work that enough of them
/// cite is added. `nodes` is Growth::nodes.
void extend_outside_works(const NewRecords& records, std::span<const NodeId> nodes, Reporter& reporter,
                          Model& model);

}  // namespace carl
