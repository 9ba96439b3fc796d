// The rows of a revision: old nodes keep their order and their ids, and new ones follow.
#pragma once

#include <functional>

#include "core/network/revision/revision.h"
#include "core/network/revision/succession.h"

namespace carl {

/// A node of a revision, or none.
struct Place {
  TypeId type = 0;
  Row row = kNoRow;
};

/// What decides the rows of one type.
struct RowPlan {
  NodeSet built;  ///< empty for a type that no paper's record gives
  Succession succession;
  std::vector<bool> removed;       ///< by old row
  std::vector<bool> stands_alone;  ///< by old row, whether it is a node even if no record names it
  bool keeps_columns = false;  ///< whether a node keeps an old name, time or text where the build has none
  bool is_document = false;
  std::function<bool(const std::string& id)> is_named_by_tables;
  std::function<bool(const std::string& id)> must_be_forgotten;
};

/// How the rows of one type have moved. Its values are rows of the revision, or kNoRow.
struct RowMap {
  std::vector<Row> of_built;
  std::vector<Row> of_old;        ///< the same node
  std::vector<Place> successors;  ///< by old row, the same node or the one that it was joined with
  std::vector<bool> removed;      ///< by old row
  std::vector<std::pair<Row, Row>> partings;  ///< an old row, and a node that has some of its records
};

/// Adds the next type's nodes and origins to the revision.
RowMap arrange_rows(const NodeSet& old, RowPlan plan, Revision& revision);

/// A public row that has lost its node in this revision, or that an edit drops.
struct RetiredRow {
  TypeId type = 0;
  Index row = 0;  ///< in the model's TYPE.npy
  std::string id, name;
  Place successor;
  bool is_dropped = false;
};

/// Gives the revision its alias rows, once every node has its row. Only an edit drops any.
std::vector<RetiredRow> retire_rows(const Model& model, std::span<const RowMap> maps, bool is_edit,
                                    Revision& revision);

/// Carries over which nodes were added, are unlearned, are revised and are sampled.
void carry_history(const NodeSet& old, const RowMap& map, std::span<const NodeOrigin> origins,
                   NodeSet& nodes);

}  // namespace carl
