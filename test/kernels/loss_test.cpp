#include <algorithm>
#include <cmath>

#include "test/kernels/checks.h"
#include "test/support/catch.h"

namespace carl::test {
namespace {

TripletCase make_triplets(Index count, Index rows, Index dim) {
  Draw draw(count + dim);
  TripletCase test;
  test.vectors = draw.table(rows, dim, 2 / std::pow(dim, 0.25));  // dot products of about 1
  test.triplets = draw.ids(3 * count, rows);
  test.scale = 0.25F;
  return test;
}

GaussianCase make_gaussian(Index count, Index dim) {
  Draw draw(count + dim);
  GaussianCase test;
  test.vectors = draw.table(count + 5, dim);
  test.encoded = draw.table(count, dim);
  test.rows = draw.distinct_ids(count, count + 5);
  test.weights = draw.table(count, 1, 0, 3);
  test.start = draw.table(count + 5, dim);
  return test;
}

TEST_CASE("The reference triplet loss's gradient matches finite differences", "[triplet][reference]") {
  TripletCase test = make_triplets(20, 5, 4);
  check_gradient(test.reference().at("vectors gradient"), test.vectors,
                 [&] { return test.reference().at("loss")(0); });
}

TEST_CASE("The triplet loss handles awkward shapes", "[triplet]") {
  const Index count = GENERATE(0, 1, 31, 33, 300);
  const Index dim = GENERATE(1, 31, 33, 100, 128, 256);
  CAPTURE(count, dim);
  check_against_reference(make_triplets(count, 40, dim));
}

TEST_CASE("The triplet loss accepts no vectors", "[triplet]") {
  check_against_reference(make_triplets(0, 0, 32), kExact);
}

TEST_CASE("One row may play every part of every triplet", "[triplet]") {
  TripletCase test = make_triplets(200, 3, 32);
  std::ranges::fill(test.triplets, 1);
  check_against_reference(test);
}

TEST_CASE("The triplet loss stays finite for huge dot products", "[triplet]") {
  TripletCase test = make_triplets(50, 20, 32);
  for (double& value : test.vectors.values) value *= 32;
  check_against_reference(test);
}

TEST_CASE("The triplet loss passes NaN on", "[triplet]") {
  TripletCase test = make_triplets(1, 3, 32);
  test.triplets = {0, 1, 2};
  test.vectors(GENERATE(0, 1, 2), 5) = kNan;
  check_passes_nan(test);
}

TEST_CASE("The triplet loss repeats", "[triplet]") {
  check_repeats(make_triplets(700, 90, 100));
}

TEST_CASE("The triplet loss repeats on a training batch", "[triplet][large]") {
  check_repeats(make_triplets(11500, 1500, 128));
}

TEST_CASE("The reference regulariser's gradients match finite differences", "[gaussian][reference]") {
  GaussianCase test = make_gaussian(4, 3);
  test.start = Table(test.vectors.rows, 3);
  const Results results = test.reference();
  const auto loss = [&] { return test.reference().at("loss")(0); };
  check_gradient(results.at("vectors gradient"), test.vectors, loss);
  check_gradient(results.at("encoded gradient"), test.encoded, loss);
}

TEST_CASE("The regulariser handles awkward shapes", "[gaussian]") {
  const Index count = GENERATE(0, 1, 31, 33);
  const Index dim = GENERATE(1, 31, 33, 128, 256);
  CAPTURE(count, dim);
  check_against_reference(make_gaussian(count, dim));
}

TEST_CASE("The regulariser passes NaN on", "[gaussian]") {
  GaussianCase test = make_gaussian(3, 33);
  test.encoded(1, 32) = kNan;
  check_passes_nan(test);
}

TEST_CASE("The regulariser repeats", "[gaussian]") {
  check_repeats(make_gaussian(400, 100));
}

}  // namespace
}  // namespace carl::test
