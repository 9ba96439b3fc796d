// The files in which users list nodes for carl_search.
#pragma once

#include "core/api/carl.h"

namespace carl {

/// One id or name a line.
std::vector<std::string> read_candidates(const std::string& path);

// These two give each node as TYPE:ID.

/// One TYPE:ID or TYPE:NAME a line, after a minus sign for a node that results are to be unlike.
void read_seeds(const std::string& path, const Engine& engine, Reporter& reporter,
                std::vector<std::string>& like, std::vector<std::string>& unlike);

/// A table whose first two columns hold TYPE:ID or TYPE:NAME or, under a header of two types, ids or names.
std::vector<std::pair<std::string, std::string>> read_pairs(const std::string& path, const Engine& engine,
                                                            Reporter& reporter);

}  // namespace carl
