// A model's network once its records have changed. docs/reference/updates.md gives the rules.
#pragma once

#include "core/model/model.h"
#include "core/network/known.h"
#include "core/read/given_nodes.h"
#include "core/run/reporter.h"

namespace carl {

/// Names something that is no node, as only records or edges that wait have it.
struct WaitingId {
  TypeId type = 0;
  std::string id;
};

struct Change {
  Config::Data data;             ///< papers or tables, and aliases; it may name none
  std::vector<GivenNode> nodes;  ///< in the place of those papers or tables
  /// An edit's records replace the model's, and it removes the rows that stand for nothing any more.
  bool is_edit = false;
  std::vector<NodeId> removed;  ///< by an edit
  std::vector<WaitingId> removed_waiting;
};

/// Where a node of a revision comes from.
struct NodeOrigin {
  Row row = kNoRow;       ///< in the model, or kNoRow for a new node
  bool is_given = false;  ///< whether the change has a record of it
  bool is_replaced = false;
  bool has_new_text = false;          ///< or a new name, in a type with text
  const AliasRow* revived = nullptr;  ///< the model's, if this new node takes its row back
};

/// It borrows from the model.
struct Revision {
  /// With the model's types and relations, and in the order of its rows and edges. What is new comes last, as
  /// do outside works if the model had none.
  Topology network;
  std::optional<TypeId> outside;
  std::vector<std::vector<NodeOrigin>> origins;       ///< by type and row
  std::vector<Index> new_edges;                       ///< by relation
  std::map<int, Index> added_edges, unlearned_edges;  ///< as in Model
};

/// `known` is over the model. Reports what was read, left out, joined, parted and removed. Throws InputError
/// for bad input.
Revision revise(const Model& model, const KnownNodes& known, const Change& change, int threads,
                Reporter& reporter);

}  // namespace carl
