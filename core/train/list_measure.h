// The one measure of validation: nDCG@10 over all candidates, for each kind of list.
#pragma once

#include "core/search/judged_queries.h"

namespace carl {

/// By list, the nDCG of each of its queries.
using ListScores = std::vector<std::vector<double>>;

/// Zero for none.
double mean_of(std::span<const double> scores);

/// How much better some scores are than others of the same queries. It is the mean over the lists of each
/// one's gain, as a share of a level halfway between its own score and the mean of all.
struct Gain {
  Gain(const ListScores& before, const ListScores& after);

  double mean = 0;
  double error = 0;  ///< the standard error of the mean
};

/// Scores a model's vectors alone, by cosine, on the same queries at every call. Lists of hubs are left out.
class ListMeasure {
 public:
  /// The model must be finished, have its word indexes, and keep its nodes and edges.
  ListMeasure(const RunContext& context, const Model& model, const Network& validation);

  [[nodiscard]] bool empty() const { return sets_.empty(); }
  /// For the vectors and the encoder that the model has by now.
  ListScores scores();

 private:
  RunContext context_;
  const Model* model_;
  std::vector<QuerySet> sets_;
  std::vector<std::vector<CandidateMask>> masks_;  ///< by list, through all sets
};

}  // namespace carl
