// The quick ways to the best rows, against a plain sort of all.
#include "core/ranking/cosines.h"

#include "core/model/vector_math.h"
#include "test/support/catch.h"
#include "test/support/support.h"

using namespace carl;
using namespace carl::test;

namespace {

std::vector<Row> rows_in(std::span<const ScoredRow> list) {
  std::vector<Row> rows;
  for (const ScoredRow& entry : list) rows.push_back(entry.row);
  return rows;
}

std::vector<Row> best_by_sorting(std::span<const float> scores, Index count, float least,
                                 const RowFilter& open) {
  std::vector<Row> rows;
  for (Row row{}; row < std::ssize(scores); ++row) {
    if (scores[row] >= least && open(row)) rows.push_back(row);
  }
  std::ranges::stable_sort(rows, std::greater{}, [&](Row row) { return scores[row]; });
  rows.resize(std::min(std::ssize(rows), count));
  return rows;
}

/// Around a few centres, which share a direction. Some are zero, and the lengths differ.
HostMatrix clustered_vectors(Index rows, Index dim, float spread, Random& random) {
  constexpr Index kCentres = 8;
  HostMatrix centres = HostMatrix::zeros(kCentres, dim);
  for (float& value : centres.values) value = random.uniform() - 0.3F;
  HostMatrix vectors = HostMatrix::zeros(rows, dim);
  for (Index row = 0; row < rows; ++row) {
    for (float& value : vectors.row(row)) value = spread * (random.uniform() - 0.5F);
    add_scaled(vectors.row(row), 1, centres.row(random.below(kCentres)));
    set_length(vectors.row(row), row % 50 == 49 ? 0 : 0.1F + 5 * random.uniform());
  }
  return vectors;
}

}  // namespace

TEST_CASE("the best rows are those that a sort gives, with ties, bars and masks") {
  Random random(RandomKey{1});
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<float> scores(random.below(trial % 2 == 0 ? 70 : 6000));
    const std::uint32_t levels = 1 + random.below(trial % 3 == 0 ? 4 : 100'000);
    for (float& score : scores) score = static_cast<float>(random.below(levels)) - 1;
    const Index count = random.below(60);
    const float least = trial % 5 == 0 ? kAboveZero : TopK::kAnyScore;
    const int every = 1 + static_cast<int>(random.below(trial % 7 == 0 ? 200 : 2));
    const RowFilter open = [every](Row row) { return row % every == 0; };
    CAPTURE(trial);
    REQUIRE(rows_in(top_rows(scores, count, least, open)) == best_by_sorting(scores, count, least, open));
  }
}

TEST_CASE("a scan of the compact copy finds the nearest vectors, with their exact cosines") {
  const Index dim = GENERATE(3, 20, 128);
  const float spread = GENERATE(0.05F, 3.0F);  // at the first, a cluster's vectors differ by less than a code
  CAPTURE(dim, spread);
  constexpr Index kFirst = 5;
  constexpr Index kRows = 3003;
  constexpr Index kQueries = 300;
  constexpr Index kCount = 10;
  Random random(RandomKey{2});
  const LazyMatrix vectors = clustered_vectors(kFirst + kRows, dim, spread, random);
  const CompactVectors compact(vectors, kFirst, kRows, 2);
  std::vector<ScannedCosines::Request> requests;
  requests.reserve(kQueries);
  for (Index i = 0; i < kQueries; ++i) requests.push_back({{&vectors, kFirst, &compact}, vectors.row(i)});
  const RowFilter open = [](Row row) { return row % 3 != 0; };

  Index found = 0;
  Index above_bound = 0;
  for (Index i = 0; const ScannedCosines& cosines : ScannedCosines::scan(*cpu(), requests)) {
    std::vector<float> exact(kRows);
    for (Row row{}; row < kRows; ++row) {
      exact[row] = cosines.exact(row);
      above_bound += exact[row] > cosines.bounds()[row] ? 1 : 0;
    }
    const std::vector<Row> best = best_by_sorting(exact, kCount, TopK::kAnyScore, open);
    for (const auto [row, score] : cosines.top(kCount, TopK::kAnyScore, open)) {
      const double expected = cosine(vectors.row(i), vectors.row(kFirst + row));  // NaN for a zero vector
      CHECK(score == Approx(std::isnan(expected) ? 0 : expected).margin(1e-5));
      found += std::ranges::count(best, row);
    }
    ++i;
  }
  CHECK(found >= 0.99 * kQueries * kCount);
  CHECK(above_bound < 0.02 * kQueries * kRows);
}
