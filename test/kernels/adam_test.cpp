#include <cmath>

#include "test/kernels/checks.h"
#include "test/support/catch.h"

namespace carl::test {
namespace {

AdamCase make_adam(Index count, Index dim, bool lazy) {
  Draw draw(count + dim);
  const Index rows = lazy ? 2 * count + 3 : count;
  AdamCase test;
  test.values = draw.table(rows, dim);
  test.mean = draw.table(rows, dim);
  test.variance = draw.table(rows, dim, 0.01, 1);
  test.gradient = draw.table(count, dim, 4.0);
  if (lazy) test.rows = draw.distinct_ids(count, rows);
  test.settings = {.rate = 0.5F, .decay = 0.125F, .step = 20};
  return test;
}

TEST_CASE("Adam handles awkward shapes", "[adam]") {
  const bool lazy = GENERATE(false, true);
  const Index count = GENERATE(0, 1, 31, 33);
  const Index dim = GENERATE(1, 31, 33, 128);
  CAPTURE(lazy, count, dim);
  check_against_reference(make_adam(count, dim, lazy));
}

TEST_CASE("Lazy Adam adds a sparse product to a short gradient, and skips the rows -1", "[adam]") {
  const Index dim = GENERATE(33, 128);
  const Index given = GENERATE(0, 70, 150);
  CAPTURE(dim, given);
  Draw draw(given);
  AdamCase test = make_adam(150, dim, true);
  Ids rows = draw.distinct_ids(150, test.values.rows);
  rows[0] = rows[129] = rows[149] = -1;
  test.rows = rows;
  test.gradient = draw.table(given, dim);
  if (GENERATE(false, true)) {
    Ids lengths = draw.lengths(150, 0, 5);
    lengths[1] = 200;
    const Ids offsets = offsets_of(lengths);
    test.spread = {offsets, draw.ids(offsets.back(), 20), draw.table(offsets.back(), 1)};
    test.source = draw.table(20, dim);
  }
  test.copies = 2;
  check_repeats(test);
}

TEST_CASE("One call updates any number of matrices", "[adam]") {
  AdamCase test = make_adam(7, GENERATE(33, 128), GENERATE(false, true));
  test.copies = GENERATE(4, 5, 9);
  check_against_reference(test);
}

TEST_CASE("Adam corrects its bias at any step", "[adam]") {
  AdamCase test = make_adam(5, 33, GENERATE(false, true));
  test.settings.step = GENERATE(Index{1}, Index{2}, Index{1000}, Index{1} << 33);
  CAPTURE(test.settings.step);
  check_against_reference(test);
}

TEST_CASE("Adam's first step moves each value by the rate, against its gradient", "[adam]") {
  AdamCase test = make_adam(1, 3, false);
  test.values = test.mean = test.variance = Table(1, 3);
  test.gradient.values = {-100, 0, 0.125};
  test.settings = {.rate = 0.5F};
  check_close(run(test).at("values").values, std::vector{0.5, 0.0, -0.5});
}

TEST_CASE("Lazy Adam leaves the other rows exactly as they were", "[adam]") {
  AdamCase test = make_adam(1, 33, true);
  test.rows = Ids{0};
  const Results results = run(test);
  const auto other_rows = [](const Table& table) { return std::span(table.values).subspan(table.cols); };
  check_close(other_rows(results.at("values")), other_rows(test.values), kExact);
  check_close(other_rows(results.at("mean")), other_rows(test.mean), kExact);
  check_close(other_rows(results.at("variance")), other_rows(test.variance), kExact);
}

TEST_CASE("Adam passes NaN on", "[adam]") {
  AdamCase test = make_adam(3, 33, GENERATE(false, true));
  test.gradient(2, 32) = kNan;
  check_passes_nan(test);
}

TEST_CASE("Adam repeats", "[adam]") {
  check_repeats(make_adam(401, 99, GENERATE(false, true)));
}

}  // namespace
}  // namespace carl::test
