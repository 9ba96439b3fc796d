// Logistic regression as scikit-learn defines it, and the scores of its answers.
#pragma once

#include <vector>

#include "kernels/host_matrix.h"

namespace carl::eval {

/// Examples by row. The first `positives` are of the positive class.
struct Examples {
  HostMatrix features;
  Index positives = 0;
};

/// The log-odds of each row of `test`. Columns are standardised as in `train`; the fit minimises the summed
/// log loss plus half the squared weights, and the intercept is free.
std::vector<double> logistic_margins(const Examples& train, const HostMatrix& test);

struct ClassScores {
  double accuracy = 0;
  double f1 = 0;
  double auc = 0;  ///< a tie counts a half
};

/// The first `positives` margins should be above zero. Both classes must be present.
ClassScores score_margins(const std::vector<double>& margins, Index positives);

}  // namespace carl::eval
