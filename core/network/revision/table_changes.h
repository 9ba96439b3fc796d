// What the rows of tables do to a revision.
#pragma once

#include "core/model/records.h"
#include "core/network/revision/revision.h"

namespace carl {

/// A relation's edges while a revision is made.
struct DraftEdges {
  std::vector<Edge> built;      ///< from the records of papers
  std::vector<Edge> of_tables;  ///< the others
};

/// Whether a table's row is one that no table describes, in a type of which they describe others. Such a node
/// is only named by an edge, and is not added.
inline bool lacks_record(const NodeSet& table, Row row) {
  return table.described > 0 && row >= table.described;
}

/// Whether a node has only an id, as one that only edges name does.
bool is_bare(const NodeSet& nodes, Row row);

/// Adds the tables' nodes and edges or, in an edit, replaces the revision's with them. An edge that names a
/// node which is not there waits in the records, and those that have waited join the others once they can.
/// Throws InputError for a row with an old id and another title, and in an edit for one with a new id.
void apply_tables(const Model& model, const Network& tables, const Change& change, Records& records,
                  std::span<DraftEdges> edges, Revision& revision, Reporter& reporter);

}  // namespace carl
