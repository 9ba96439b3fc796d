#pragma once

#include "core/read/tables/node_list.h"

namespace carl::tables {

/// The edges of one relation, between rows that the two lists gave, in order of their ends and times.
std::vector<Edge> read_edges(TextFile& file, const std::string& relation, const EdgeTable& table,
                             NodeList& from, NodeList& to, const Reading& reading);

}  // namespace carl::tables
