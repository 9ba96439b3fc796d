#pragma once

#include "core/io/npy.h"
#include "core/new_nodes/new_records.h"
#include "core/run/reporter.h"

namespace carl {

/// Counts the new and old nodes and edges of the records, and warns of nodes whose vectors are zero.
void report_new_nodes(const Model& model, const NewRecords& records, const VectorsByType& vectors,
                      Reporter& reporter);

}  // namespace carl
