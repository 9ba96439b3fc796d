#pragma once

#include "core/new_nodes/model_index.h"
#include "core/ranking/query.h"

namespace carl {

/// Where a query is only nodes of one type, and of several topics, the nodes of each topic that is large
/// enough for a share of k results. Otherwise there are none.
std::vector<std::vector<NodeId>> seeds_by_topic(const ModelIndex& index, const Query& query, Index k);

}  // namespace carl
