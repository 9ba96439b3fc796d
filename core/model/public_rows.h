// A type's rows as users see them, in TYPE.npy and in the library: its nodes, and among them its alias rows.
#pragma once

#include "core/model/model.h"

namespace carl {

std::vector<std::string> public_ids(const NodeSet& nodes);

/// A row for each of those ids.
std::vector<float> public_vectors(const Model& model, TypeId type);

/// TYPE:ID of the node that the row stands for, or an empty string.
std::string successor_key(const Topology& network, const AliasRow& alias);

/// A node's place among them.
Index public_row(const NodeSet& nodes, Row row);

}  // namespace carl
