#pragma once

#include "core/model/model.h"
#include "core/run/context.h"

namespace carl {

struct FittedRanking {
  Scorers scorers;
  std::vector<std::string> table;  ///< how each scorer compares with the baselines
};

/// Fits a scorer for each kind of list that has enough queries. `validation` is as for judged_queries.
FittedRanking fit_ranking(const RunContext& context, const Model& proxy, const Network& validation);

}  // namespace carl
