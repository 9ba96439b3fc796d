// The files in which users list nodes for carl_search.
#pragma once

#include "core/search/queries.h"

namespace carl {

/// One id or name a line.
std::vector<std::string> read_candidates(const std::string& path);

struct SeedNodes {
  std::vector<NodeId> like, unlike;
};
/// One TYPE:ID or TYPE:NAME a line, after a minus sign for a node that results are to be unlike.
void read_seeds(const std::string& path, QueryMaker& queries, SeedNodes& seeds);

/// A table whose first two columns hold TYPE:ID or TYPE:NAME or, under a header of two types, ids or names.
std::vector<std::pair<NodeId, NodeId>> read_pairs(const std::string& path, const NodeTypes& types,
                                                  QueryMaker& queries, Reporter& reporter);

}  // namespace carl
