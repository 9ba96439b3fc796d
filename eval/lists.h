// Scores the first ten results of all candidates, as carl_search gives them.
#pragma once

#include "eval/results.h"
#include "eval/vectors.h"

namespace carl::eval {

/// Sets the run's lists. The model must not have seen the test.
void score_lists(const Machine& machine, const Model& model, const TestSet& test, Run& run);

}  // namespace carl::eval
