// Ranks texts by a classifier of those that a user has marked as relevant or not.
#pragma once

#include "core/new_nodes/model_index.h"
#include "core/ranking/query.h"
#include "core/ranking/top_k.h"

namespace carl {

/// Whether the query is nodes to be like and nodes to be unlike, all of this type, which has text.
bool has_marks_of_both_kinds(const Model& model, const Query& query, TypeId type);

/// For such a query, the best k of the open rows. A score is the log-odds of being relevant.
std::vector<ScoredRow> screen(const ModelIndex& index, const Query& query, const CandidateMask& open,
                              Index k);

}  // namespace carl
