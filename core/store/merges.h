// merges.tsv: which ids and spellings have become which node.
#pragma once

#include <filesystem>

#include "core/model/network.h"

namespace carl {

inline constexpr const char* kMergesFile = "merges.tsv";

/// Programs join on these cells, so one with a quote is quoted as in CSV, and keeps its exact text.
std::string id_cell(const std::string& id);

/// Into a folder. An alias that is also the id of a node is left out.
void write_merges(const Topology& network, const std::filesystem::path& folder);

}  // namespace carl
