#include <algorithm>
#include <cmath>

#include "test/kernels/checks.h"
#include "test/support/catch.h"

namespace carl::test {
namespace {

SkipGramCase make_skip_gram(const Ids& lengths, Index negatives, Index dim, Index rows = 50, int seed = 1) {
  Draw draw(seed);
  const double bound = 2 / std::pow(dim, 0.25);  // dot products of about 1
  SkipGramCase test;
  test.centres = draw.table(rows, dim, bound);
  test.contexts = draw.table(rows, dim, bound);
  test.offsets = offsets_of(lengths);
  test.ids = draw.ids(test.offsets.back(), rows);
  test.negatives = draw.ids(std::ssize(lengths) * negatives, rows);
  test.negative_count = negatives;
  test.window = 5;
  test.negative_weight = 0.375F;
  test.rate = 0.25F;
  test.max_uses = 3;
  return test;
}

TEST_CASE("The reference skip-gram moves against its loss's gradient", "[skip_gram][reference]") {
  SkipGramCase test = make_skip_gram({9, 2, 4}, 3, 3, 6);
  test.rate = -1;
  test.max_uses = 1000;
  if (GENERATE(false, true)) test.contexts.reset();
  const Results results = test.reference();
  const auto loss = [&] { return test.reference().at("loss")(0); };
  check_gradient(results.at("centres move"), test.centres, loss);
  if (test.contexts) check_gradient(results.at("contexts move"), *test.contexts, loss);
}

TEST_CASE("Skip-gram damps a row that is used more than max_uses times", "[skip_gram]") {
  const auto move_after_copies = [](Index copies) {
    SkipGramCase test = make_skip_gram(Ids(copies, 2), 1, 32, 3);
    for (Index i = 0; i < 2 * copies; ++i) test.ids[i] = static_cast<std::int32_t>(i % 2);
    std::ranges::fill(test.negatives, 2);
    return run(test).at("contexts move").values;
  };
  std::vector<double> three_moves = move_after_copies(1);
  for (double& value : three_moves) value *= 3;
  check_close(move_after_copies(3), three_moves, product_tolerance());
  check_close(move_after_copies(40), three_moves, product_tolerance());
}

TEST_CASE("Skip-gram handles every length of sequence", "[skip_gram]") {
  const Index dim = GENERATE(1, 31, 33, 100, 128, 256);
  const Index negatives = GENERATE(0, 5, SkipGramBatch::kMaxNegatives);
  CAPTURE(dim, negatives);
  check_against_reference(make_skip_gram({0, 1, 2, 3, 8, 17, 0, 31, 32}, negatives, dim),
                          product_tolerance());
}

TEST_CASE("Skip-gram handles any window", "[skip_gram]") {
  SkipGramCase test = make_skip_gram({32, 30, 2, 13}, 16, 32);
  test.window = GENERATE(1, 2, 7, 31, 100);
  CAPTURE(test.window);
  check_against_reference(test, product_tolerance());
}

TEST_CASE("Skip-gram moves nothing without a pair of different ids", "[skip_gram]") {
  SkipGramCase test = make_skip_gram(GENERATE(Ids{}, Ids{0, 0}, Ids{1}, Ids{32, 2}), 5, 32);
  std::ranges::fill(test.ids, 4);
  check_against_reference(test, kExact);
}

TEST_CASE("Skip-gram runs on one table, and without its loss", "[skip_gram]") {
  SkipGramCase test = make_skip_gram({30, 2, 30, 7}, 16, 128);
  SECTION("one table") {
    test.contexts.reset();
  }
  SECTION("no loss") {
    test.with_loss = false;
  }
  check_against_reference(test, product_tolerance());
}

TEST_CASE("Skip-gram sums a few rows that are hit again and again", "[skip_gram]") {
  check_against_reference(make_skip_gram(Ids(12, 32), 16, 32, 3), product_tolerance());
}

TEST_CASE("Skip-gram passes NaN on", "[skip_gram]") {
  SkipGramCase test = make_skip_gram({GENERATE(2, 20)}, 4, 32);
  test.ids[0] = 48;
  test.negatives[0] = 49;
  SECTION("from a centre") {
    test.centres(48, 1) = kNan;
  }
  SECTION("from a negative") {
    (*test.contexts)(49, 1) = kNan;
  }
  check_passes_nan(test);
}

TEST_CASE("Skip-gram repeats", "[skip_gram]") {
  SkipGramCase test = make_skip_gram(Draw(2).lengths(24, 0, 32), 16, 100, 300);
  if (GENERATE(false, true)) test.contexts.reset();
  check_repeats(test, product_tolerance());
}

TEST_CASE("Skip-gram matches the reference on random shapes", "[skip_gram]") {
  const int seed = GENERATE(range(0, 12));
  CAPTURE(seed);
  Draw draw(seed);
  const Ids lengths = draw.lengths(draw.between(1, 12), 0, seed % 3 == 0 ? 6 : 32);
  const Index negatives = draw.between(0, 32);
  const Index dim = draw.between(1, 70);
  SkipGramCase test = make_skip_gram(lengths, negatives, dim, draw.between(2, 200), seed);
  test.window = draw.between(1, 12);
  check_against_reference(test, product_tolerance());
}

TEST_CASE("Skip-gram repeats on batches of walks and of edges", "[skip_gram][large]") {
  check_repeats(make_skip_gram(Ids(128, 30), 16, 128, 2000), product_tolerance());
  check_repeats(make_skip_gram(Ids(3000, 2), 5, 8, 100000), product_tolerance());
}

}  // namespace
}  // namespace carl::test
