// Gathering, scattering, normalising and top-k.
#include <cmath>
#include <limits>

#include "test/kernels/checks.h"
#include "test/support/catch.h"

namespace carl::test {
namespace {

GatherScatterCase make_gather_scatter(Index count, Index dim) {
  Draw draw(count + dim);
  GatherScatterCase test;
  test.table = draw.table(count + 9, dim);
  test.rows = draw.distinct_ids(count, count + 9);
  test.in = draw.table(count, dim);
  return test;
}

NormaliseCase make_normalise(Index rows, Index dim) {
  Draw draw(rows + dim);
  NormaliseCase test;
  test.in = draw.table(rows, dim, 3.0);
  test.out_gradient = draw.table(rows, dim);
  return test;
}

TopKCase make_top_k(Index rows, Index cols, Index k) {
  TopKCase test;
  test.scores = Draw(rows + cols).table(rows, cols);
  test.k = k;
  return test;
}

TEST_CASE("Gather and scatter handle awkward shapes", "[rows]") {
  const Index count = GENERATE(0, 1, 31, 33);
  const Index dim = GENERATE(1, 31, 33, 128);
  CAPTURE(count, dim);
  check_against_reference(make_gather_scatter(count, dim), {1e-7});
}

TEST_CASE("Gather copies one row many times, exactly", "[rows]") {
  GatherScatterCase test = make_gather_scatter(5, 33);
  test.rows = Ids(40, 3);
  test.in.reset();
  check_against_reference(test, kExact);
}

TEST_CASE("The reference normalisation's gradient matches finite differences", "[rows][reference]") {
  NormaliseCase test = make_normalise(3, 5);
  check_gradient(test.reference().at("in gradient"), test.in,
                 [&] { return inner(test.reference().at("out"), test.out_gradient); });
}

TEST_CASE("Normalisation handles awkward shapes", "[rows]") {
  const Index rows = GENERATE(0, 1, 31, 33);
  const Index dim = GENERATE(1, 2, 31, 33, 128, 256);
  CAPTURE(rows, dim);
  // With one column, the gradient is what rounding leaves of two equal terms.
  check_against_reference(make_normalise(rows, dim), dim == 1 ? Tolerance{1e-5, 1e-5} : kSinglePrecision);
}

TEST_CASE("A row of zeros normalises to zeros", "[rows]") {
  NormaliseCase test = make_normalise(2, 33);
  test.in = Table(2, 33);
  check_against_reference(test);
}

TEST_CASE("Operations on rows pass NaN on", "[rows]") {
  GatherScatterCase moved = make_gather_scatter(3, 33);
  moved.table(moved.rows[1], 32) = kNan;
  check_passes_nan(moved);
  NormaliseCase normalised = make_normalise(3, 33);
  normalised.in(1, 32) = kNan;
  check_passes_nan(normalised);
}

TEST_CASE("Operations on rows repeat", "[rows]") {
  check_repeats(make_gather_scatter(400, 100));
  check_repeats(make_normalise(400, 100));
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
