#include <algorithm>
#include <cmath>

#include "test/kernels/checks.h"
#include "test/support/catch.h"

namespace carl::test {
namespace {

/// With no count of `queries`, they are their own keys. Rows are about a unit long.
SoftmaxCase make_softmax(std::optional<Index> queries, const Ids& group_sizes, Index dim, int seed = 1) {
  Draw draw(seed);
  SoftmaxCase test;
  test.groups = offsets_of(group_sizes);
  const Index keys = test.groups.back();
  const double bound = std::sqrt(3.0 / dim);
  test.queries = draw.table(queries.value_or(keys), dim, bound);
  if (queries) test.keys = draw.table(keys, dim, bound);
  test.bias = draw.table(keys, 1, 2.0);
  test.temperature = 0.25F;
  Sparse& targets = test.targets;
  for (std::int32_t i = 0; i < test.queries.rows; ++i) {
    Ids columns = draw.distinct_ids(std::min<Index>(keys, i % 7 == 6 ? 0 : draw.between(1, 10)), keys);
    if (!queries) std::erase(columns, i);
    std::ranges::sort(columns);
    targets.columns.insert(targets.columns.end(), columns.begin(), columns.end());
    targets.offsets.push_back(static_cast<std::int32_t>(targets.columns.size()));
  }
  targets.values = draw.table(targets.offsets.back(), 1, 0.1, 1);
  return test;
}

/// A softmax over one key has no slope, but its terms cancel only to their rounding.
Tolerance softmax_tolerance() {
  return {product_tolerance().relative, half_precision() ? 1e-5 : 1e-6};
}

std::optional<Index> queries_if(bool with_keys, Index count) {
  return with_keys ? std::optional(count) : std::nullopt;
}

TEST_CASE("The reference softmax loss's gradients match finite differences", "[softmax][reference]") {
  const bool with_keys = GENERATE(false, true);
  SoftmaxCase test = make_softmax(queries_if(with_keys, 8), {4, 0, 1, 3}, 3);
  const Results results = test.reference();
  const auto loss = [&] { return test.reference().at("loss")(0); };
  check_gradient(results.at("queries gradient"), test.queries, loss);
  if (with_keys) check_gradient(results.at("keys gradient"), *test.keys, loss);
}

TEST_CASE("Equal logits cost the logarithm of the group's size, without the query itself", "[softmax]") {
  SoftmaxCase test = make_softmax(std::nullopt, {3, 5}, 4);
  test.queries = Table(8, 4, 0.5);
  test.bias = Table(8, 1, 1);
  test.targets = {{0, 2, 2, 2, 2, 2, 2, 2, 2}, {1, 4}, Table(2, 1, 1)};
  check_close(run(test).at("loss").values, std::vector{std::log(2) + std::log(5)});
}

TEST_CASE("The softmax loss handles awkward shapes", "[softmax]") {
  const bool with_keys = GENERATE(false, true);
  const Ids groups = GENERATE(Ids{1}, Ids{2}, Ids{31}, Ids{0, 33, 0, 1, 2, 0}, Ids{97, 3, 100});
  const Index dim = GENERATE(1, 33, 128);
  CAPTURE(with_keys, groups, dim);
  check_against_reference(make_softmax(queries_if(with_keys, 33), groups, dim), softmax_tolerance());
}

TEST_CASE("The softmax loss accepts no queries, and no targets", "[softmax]") {
  check_against_reference(make_softmax(std::nullopt, {0}, 32), kExact);
  check_against_reference(make_softmax(0, {5, 4}, 32), kExact);
  SoftmaxCase test = make_softmax(queries_if(GENERATE(false, true), 9), {5, 4}, 32);
  test.targets = {Ids(10, 0), {}, Table()};
  check_against_reference(test, kExact);
}

TEST_CASE("The softmax loss's queries may be frozen", "[softmax]") {
  SoftmaxCase test = make_softmax(50, {1, 30}, 100);
  test.frozen_queries = true;
  check_against_reference(test, softmax_tolerance());
}

TEST_CASE("The softmax loss does not overflow on large logits", "[softmax]") {
  SoftmaxCase test = make_softmax(queries_if(GENERATE(false, true), 20), {20, 13}, 32);
  for (Index j = 0; j < test.bias.rows; ++j) test.bias(j) = j < 10 ? 200 : -200;
  check_against_reference(test, softmax_tolerance());
}

TEST_CASE("The softmax loss passes NaN on", "[softmax]") {
  SoftmaxCase test = make_softmax(queries_if(GENERATE(false, true), 20), {20}, 32);
  SECTION("from a query") {
    test.queries(0, 3) = kNan;
  }
  SECTION("from a bias") {
    test.bias(19) = kNan;
  }
  check_passes_nan(test);
}

TEST_CASE("The softmax loss repeats", "[softmax]") {
  check_repeats(make_softmax(queries_if(GENERATE(false, true), 110), {130, 75}, 40), softmax_tolerance());
}

TEST_CASE("The softmax loss matches the reference on random shapes", "[softmax]") {
  const int seed = GENERATE(range(0, 12));
  CAPTURE(seed);
  Draw draw(seed);
  Ids groups = draw.lengths(draw.between(1, 4), 0, 60);
  groups.push_back(2);
  const std::optional<Index> queries = queries_if(seed % 2 == 0, draw.between(1, 120));
  check_against_reference(make_softmax(queries, groups, draw.between(2, 70), seed), softmax_tolerance());
}

TEST_CASE("The softmax loss repeats on a training batch", "[softmax][large]") {
  check_repeats(make_softmax(queries_if(GENERATE(false, true), 300), {480, 400, 21}, 128),
                softmax_tolerance());
}

}  // namespace
}  // namespace carl::test
