// Joining, scattering and top-k.
#include <cmath>
#include <limits>

#include "test/kernels/checks.h"
#include "test/support/catch.h"

namespace carl::test {
namespace {

ScatterCase make_scatter(Index count, Index dim) {
  Draw draw(count + dim);
  ScatterCase test;
  test.table = draw.table(count + 9, dim);
  test.rows = draw.distinct_ids(count, count + 9);
  test.in = draw.table(count, dim);
  return test;
}

/// Of every six rows, two lack their first term, and three their second; so one lacks both.
JoinCase make_join(Index rows, Index dim, bool unit = true) {
  Draw draw(rows + dim);
  JoinCase test;
  test.first = draw.table(rows + 9, dim, 3.0);
  test.second = draw.table(5, dim);
  test.first_rows = draw.distinct_ids(rows, rows + 9);
  test.second_rows = draw.ids(rows, 5);
  test.unit = unit;
  test.out_gradient = draw.table(rows, dim);
  for (Index i = 0; i < rows; ++i) {
    if (i % 3 == 2) test.first_rows[i] = -1;
    if (i % 2 == 1) test.second_rows[i] = -1;
    // At a length of zero, a gradient is a million times as large, and would drown the others.
    if (i % 6 == 5) std::fill_n(&test.out_gradient(i), dim, 0x1p-20);
  }
  return test;
}

TopKCase make_top_k(Index rows, Index cols, Index k) {
  TopKCase test;
  test.scores = Draw(rows + cols).table(rows, cols);
  test.k = k;
  return test;
}

TEST_CASE("Scattering handles awkward shapes", "[rows]") {
  const Index count = GENERATE(0, 1, 31, 33);
  const Index dim = GENERATE(1, 31, 33, 128);
  CAPTURE(count, dim);
  check_against_reference(make_scatter(count, dim), {1e-7});
}

TEST_CASE("A join of one term copies its rows exactly, in order or by number", "[rows]") {
  JoinCase test = make_join(5, 33, false);
  test.second_rows.clear();
  if (GENERATE(false, true)) test.first_rows.clear();
  check_against_reference(test, kExact);
}

TEST_CASE("The reference join's gradient matches finite differences", "[rows][reference]") {
  JoinCase test = make_join(5, 5, GENERATE(false, true));
  check_gradient(test.reference().at("first gradient"), test.first,
                 [&] { return inner(test.reference().at("out"), test.out_gradient); });
}

TEST_CASE("Joining handles awkward shapes", "[rows]") {
  const Index rows = GENERATE(0, 1, 31, 33);
  const Index dim = GENERATE(1, 2, 31, 33, 128, 256);
  const bool unit = GENERATE(false, true);
  CAPTURE(rows, dim, unit);
  // With one column, the gradient is what rounding leaves of two equal terms.
  check_against_reference(make_join(rows, dim, unit), dim == 1 ? Tolerance{1e-5, 1e-5} : kSinglePrecision);
}

TEST_CASE("Operations on rows pass NaN on", "[rows]") {
  ScatterCase moved = make_scatter(3, 33);
  moved.in(1, 32) = kNan;
  check_passes_nan(moved);
  JoinCase joined = make_join(3, 33);
  joined.first(joined.first_rows[1], 32) = kNan;
  check_passes_nan(joined);
}

TEST_CASE("Operations on rows repeat", "[rows]") {
  check_repeats(make_scatter(400, 100));
  check_repeats(make_join(400, 100));
  check_repeats(make_top_k(12, 3000, 10), kExact);
}

TEST_CASE("top_k handles awkward shapes", "[top_k]") {
  const Index rows = GENERATE(0, 1, 5);
  const auto [cols, k] =
      GENERATE(table<Index, Index>({{0, 0}, {1, 0}, {1, 1}, {31, 31}, {33, 1}, {33, 31}, {1500, 300}}));
  CAPTURE(rows, cols, k);
  check_against_reference(make_top_k(rows, cols, k), kExact);
}

TEST_CASE("top_k gives a tie to the lower column", "[top_k]") {
  TopKCase test = make_top_k(3, 300, GENERATE(7, 300));
  for (double& score : test.scores.values) score = std::round(2 * score);  // with both -0 and +0
  check_against_reference(test, kExact);
}

TEST_CASE("top_k ranks infinite scores", "[top_k]") {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  TopKCase test = make_top_k(2, 40, 5);
  test.scores = Table(2, 40, -kInfinity);
  test.scores(1, 35) = kInfinity;
  test.scores(1, 20) = -3;
  check_against_reference(test, kExact);
}

TEST_CASE("top_k searches a long row", "[top_k][large]") {
  check_against_reference(make_top_k(2, 200000, GENERATE(10, 3000)), kExact);
}

}  // namespace
}  // namespace carl::test
