// Node and edge tables to a network. docs/reference/tables.md has the rules.
#pragma once

#include "core/config/config.h"
#include "core/model/network.h"
#include "core/run/reporter.h"

namespace carl {

/// Reads data.nodes and data.edges. Types and relations are in order of their names. What is outside
/// data.since and data.before leaves no trace. Reports what was read and what was left out. Throws InputError
/// for bad input, and if no node is left.
///
/// With a `model`, the tables are new records: an edge may name a node that has no row here, which then
/// follows its type's described rows. An edit keeps the edges of weight 0.
Network read_tables(const Config::Data& data, int threads, const Topology* model, Reporter& reporter,
                    bool is_edit = false);

}  // namespace carl
