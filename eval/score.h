// Answering a test's questions, and marking the answers.
#pragma once

#include "eval/results.h"
#include "eval/vectors.h"

namespace carl::eval {

/// The scores that the test gives, in the order in which they are shown.
std::vector<Measure> measures_of(const TestSet& test);

/// Ranks by cosine. A tie counts against the relevant node. The notes say why a score does not apply.
Run score_vectors(const Vectors& vectors, const TestSet& test, int threads);

/// Ranks by the count of past edges, whoever asks, and breaks ties at random.
Run score_popularity(const TestSet& test, int threads);

/// The cosines of a query with the rows of a matrix, which must outlive this.
class Cosines {
 public:
  explicit Cosines(const HostMatrix& answers);

  /// The cosine, times the length of the query.
  [[nodiscard]] float scaled(std::span<const float> query, Row answer) const;

 private:
  const HostMatrix* answers_;
  std::vector<float> inverse_lengths_;
};

}  // namespace carl::eval
