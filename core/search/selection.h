// Chooses the results among the ranked candidates, so that a list is varied and does not hold the asker.
#pragma once

#include "core/new_nodes/model_index.h"
#include "core/ranking/feature_extractor.h"

namespace carl {

/// The candidates for one seed of a query, best first.
struct RankedList {
  const FeatureExtractor* extractor = nullptr;
  Index share = 1;  ///< of the results, beside the other lists' shares
  std::vector<ScoredRow> rows;
};

struct Selected {
  ScoredRow found;
  const FeatureExtractor* extractor = nullptr;  ///< of the list that gave it
};

class Selection {
 public:
  /// All three must outlive this.
  Selection(const ModelIndex& index, const Query& query, const FeatureSchema& schema, Index k);

  /// How many of its best a list should have.
  [[nodiscard]] Index depth() const;
  /// The lists take turns by their shares. The result is in the order of the scores. Adds notes of who is
  /// left out.
  [[nodiscard]] std::vector<Selected> choose(std::span<const RankedList> lists,
                                             std::vector<std::string>& notes) const;

 private:
  /// Whether an author may be one of the query's under another spelling.
  [[nodiscard]] bool may_be_a_seed(Row author) const;
  /// Of the texts that a person is linked to, the most like the query; kNoRow if none is close.
  [[nodiscard]] Row main_source(const FeatureExtractor& extractor, Row row) const;

  const ModelIndex& index_;
  const FeatureSchema& schema_;
  Index k_;
  std::vector<std::pair<Row, Spelling>> seed_names_;  ///< where the seeds and the results are authors
  bool limits_sources_;                               ///< where a text asks for people, but not authors
};

}  // namespace carl
