#pragma once

#include "core/read/tables/edge_layout.h"
#include "core/read/tables/node_list.h"

namespace carl::tables {

/// The edges of one file, between rows that the two lists gave. They are under their cells in the column of
/// relations, or all under an empty text.
std::map<std::string, std::vector<Edge>> read_edges(TextFile& file, const EdgeLayout& layout, NodeList& from,
                                                    NodeList& to, Reading& reading);

/// Puts them in order of their ends and times. Returns how many were repeats.
Index drop_repeats(std::vector<Edge>& edges);

}  // namespace carl::tables
