// Dense and sparse matrix products.
#include <algorithm>

#include "test/kernels/checks.h"
#include "test/support/catch.h"

namespace carl::test {
namespace {

MultiplyCase make_multiply(Index rows, Index depth, Index cols, Transpose transpose, bool add) {
  Draw draw(rows + 3 * depth + 7 * cols);
  MultiplyCase test;
  test.transpose = transpose;
  test.left = transpose == Transpose::left ? draw.table(depth, rows) : draw.table(rows, depth);
  test.right = transpose == Transpose::right ? draw.table(cols, depth) : draw.table(depth, cols);
  if (add) test.start = draw.table(rows, cols);
  return test;
}

SumRowsCase make_sum(const Sparse& sparse, Index columns, Index dim, bool add) {
  Draw draw(dim);
  SumRowsCase test;
  test.sparse = sparse;
  test.table = draw.table(columns, dim);
  if (add) test.start = draw.table(sparse.rows(), dim);
  return test;
}

SpreadRowsCase make_spread(const Sparse& sparse, Index columns, Index dim, bool add) {
  Draw draw(dim + 1);
  SpreadRowsCase test;
  test.sparse = sparse;
  test.in = draw.table(sparse.rows(), dim);
  test.columns = columns;
  if (add) test.start = draw.table(columns, dim);
  return test;
}

Transpose any_transpose() {
  return GENERATE(Transpose::none, Transpose::left, Transpose::right);
}

TEST_CASE("multiply handles awkward shapes", "[multiply]") {
  const Transpose transpose = any_transpose();
  const bool add = GENERATE(false, true);
  for (const Index rows : {0, 1, 31, 33}) {
    for (const Index depth : {0, 1, 31, 33}) {
      for (const Index cols : {0, 1, 31, 33}) {
        CAPTURE(transpose, add, rows, depth, cols);
        check_against_reference(make_multiply(rows, depth, cols, transpose, add), product_tolerance());
      }
    }
  }
}

TEST_CASE("multiply repeats on tiny, thin, wide and deep shapes", "[multiply]") {
  const Transpose transpose = any_transpose();
  const auto [rows, depth, cols] = GENERATE(table<Index, Index, Index>(
      {{2, 3, 13}, {1, 77, 1}, {1, 77, 45}, {45, 77, 1}, {193, 9, 385}, {20, 1700, 19}}));
  CAPTURE(transpose, rows, depth, cols);
  check_repeats(make_multiply(rows, depth, cols, transpose, rows % 2 == 0), product_tolerance());
}

TEST_CASE("multiply passes NaN on", "[multiply]") {
  MultiplyCase test = make_multiply(5, 6, 7, any_transpose(), false);
  test.left(2, 2) = kNan;
  check_passes_nan(test);
}

TEST_CASE("multiply repeats on tall matrices", "[multiply][large]") {
  check_repeats(make_multiply(3000, 150, 150, Transpose::none, false), product_tolerance());
  check_repeats(make_multiply(150, 3000, 150, Transpose::left, false), product_tolerance());
}

TEST_CASE("Sparse products handle awkward shapes", "[sparse]") {
  const Index rows = GENERATE(0, 1, 31, 33);
  const Index dim = GENERATE(1, 31, 33, 128, 150);
  const bool add = GENERATE(false, true);
  CAPTURE(rows, dim, add);
  const Sparse sparse = Draw(rows).sparse(rows, 70, 40);
  check_against_reference(make_sum(sparse, 70, dim, add));
  check_against_reference(make_spread(sparse, 70, dim, add));
}

TEST_CASE("Sparse products accept rows without entries", "[sparse]") {
  const bool add = GENERATE(false, true);
  const Index columns = GENERATE(0, 9);
  const Sparse sparse = Draw(1).sparse(5, columns, 0);
  check_against_reference(make_sum(sparse, columns, 32, add), kExact);
  check_against_reference(make_spread(sparse, columns, 32, add), kExact);
}

TEST_CASE("Sparse products sum one column that every entry hits", "[sparse]") {
  Sparse sparse = Draw(2).sparse(20, 9, 200);
  std::ranges::fill(sparse.columns, 8);
  check_against_reference(make_sum(sparse, 9, 33, false));
  check_against_reference(make_spread(sparse, 9, 33, false));
}

TEST_CASE("spread_rows finds a few rows in a large table", "[sparse]") {
  check_against_reference(make_spread(Draw(3).sparse(10, 70000, 8), 70000, 1, GENERATE(false, true)));
}

TEST_CASE("spread_rows is the adjoint of sum_rows", "[sparse]") {
  const int seed = GENERATE(range(0, 8));
  CAPTURE(seed);
  Draw draw(seed);
  const Index columns = draw.between(1, 300);
  const Index dim = draw.between(1, 140);
  const Sparse sparse = draw.sparse(draw.between(1, 60), columns, 30);
  const SumRowsCase sum = make_sum(sparse, columns, dim, false);
  const SpreadRowsCase spread = make_spread(sparse, columns, dim, false);
  CHECK(inner(run(sum).at("out"), spread.in) == Approx(inner(run(spread).at("out"), sum.table)).margin(1e-4));
}

TEST_CASE("Sparse products pass NaN on", "[sparse]") {
  Sparse sparse = Draw(4).sparse(10, 9, 5);
  sparse.values(3) = kNan;
  check_passes_nan(make_sum(sparse, 9, 33, false));
  check_passes_nan(make_spread(sparse, 9, 33, false));
}

TEST_CASE("Sparse products repeat", "[sparse]") {
  const Sparse sparse = Draw(5).sparse(100, 700, 50);
  check_repeats(make_sum(sparse, 700, 100, true));
  check_repeats(make_spread(sparse, 700, 100, false));
}

TEST_CASE("Sparse products repeat on a training batch", "[sparse][large]") {
  const Index columns = GENERATE(4000, 40000);
  const Index dim = 512000 / columns;
  const Sparse sparse = Draw(6).sparse(700, columns, 130);
  check_repeats(make_sum(sparse, columns, dim, false));
  check_repeats(make_spread(sparse, columns, dim, GENERATE(false, true)));
}

TEST_CASE("Sparse products repeat on a matrix of many entries", "[sparse][large]") {
  const Sparse sparse = Draw(7).sparse(6000, 20000, 100);
  check_repeats(make_sum(sparse, 20000, 9, false));
  check_repeats(make_spread(sparse, 20000, 9, GENERATE(false, true)));
}

}  // namespace
}  // namespace carl::test
