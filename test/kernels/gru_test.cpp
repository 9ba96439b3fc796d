#include <algorithm>
#include <cmath>

#include "test/kernels/checks.h"
#include "test/support/catch.h"

namespace carl::test {
namespace {

TEST_CASE("The reference GRU's gradients match finite differences", "[gru][reference]") {
  GruCase test = make_gru({6, 3, 1, 0}, 4, 3, 5);
  const Results results = test.reference();
  const auto loss = [&] { return inner(test.reference().at("out"), test.out_gradient); };
  check_gradient(results.at("input gradient"), test.input, loss);
  check_gradient(results.at("recurrent gradient"), test.recurrent, loss);
  check_gradient(results.at("bias gradient"), test.bias, loss);
  check_gradient(results.at("words gradient"), test.words, loss);
}

TEST_CASE("The reset gate acts before the recurrent weights", "[gru]") {
  // Two units and two tokens. z = 1/2; r = (1, 0); Bn swaps the units; n's other terms are 1.
  GruCase test = make_gru({2}, 2, 1, 1);
  test.mode = GruMode::inference;
  test.input = Table(6, 1);
  test.bias.values = {0, 0, 30, -30, 1, 1};
  test.recurrent = Table(6, 2);
  test.recurrent(4, 1) = test.recurrent(5, 0) = 1;
  const double first = std::tanh(1) / 2;
  const auto mean = [&](double n) { return (first + (first + n) / 2) / 2; };
  const std::vector<double> expected{mean(std::tanh(1)), mean(std::tanh(1 + first))};
  check_close(test.reference().at("out").values, expected);
  check_close(run(test).at("out").values, expected, product_tolerance());
}

TEST_CASE("The GRU handles lengths of 0, 1 and 100 at each size", "[gru]") {
  const Index dim = GENERATE(32, 100, 128, 256);
  CAPTURE(dim);
  check_against_reference(make_gru({100, 7, 1, 0}, dim, dim), product_tolerance());
}

TEST_CASE("The GRU handles ragged batches of awkward sizes", "[gru]") {
  const Index texts = GENERATE(1, 31, 33);
  const Index dim = GENERATE(33, 128);
  CAPTURE(texts, dim);
  Ids lengths = Draw(texts).lengths(texts, 0, 5);
  lengths[0] = 6;
  check_against_reference(make_gru(lengths, dim, 31), product_tolerance());
}

TEST_CASE("The GRU's word vectors may have any size", "[gru]") {
  const auto [dim, word_dim] =
      GENERATE(table<Index, Index>({{1, 1}, {31, 1}, {1, 33}, {128, 50}, {128, 300}}));
  CAPTURE(dim, word_dim);
  check_against_reference(make_gru({5, 4, 2}, dim, word_dim), product_tolerance());
}

TEST_CASE("The GRU runs in inference, and with frozen words", "[gru]") {
  const Index dim = GENERATE(100, 128);
  CAPTURE(dim);
  GruCase test = make_gru(Draw(2).lengths(18, 0, 9), dim, 64);
  SECTION("inference") {
    test.mode = GruMode::inference;
  }
  SECTION("frozen words") {
    test.word_gradients = false;
  }
  check_against_reference(test, product_tolerance());
}

TEST_CASE("Without tokens the GRU gives zeros", "[gru]") {
  const Index dim = GENERATE(32, 128);
  const Index texts = GENERATE(0, 1, 33);
  const Index words = GENERATE(0, 3);
  CAPTURE(dim, texts, words);
  check_against_reference(make_gru(Ids(texts, 0), dim, 16, words), kExact);
}

TEST_CASE("The GRU sums the gradients of one word in every place, and of none", "[gru]") {
  const Index dim = GENERATE(32, 128);
  GruCase test = make_gru(Ids(17, 8), dim, 32);
  std::ranges::fill(test.tokens, 7);
  check_against_reference(test, product_tolerance());
}

TEST_CASE("The GRU's gradients keep their precision at any scale", "[gru]") {
  const int exponent = GENERATE(-30, 16);
  CAPTURE(exponent);
  GruCase test = make_gru({9, 4, 4}, 128, 32);
  for (double& value : test.out_gradient.values) value = std::ldexp(value, exponent);
  check_against_reference(test, {product_tolerance().relative, 0});
}

TEST_CASE("Saturated gates stay finite", "[gru]") {
  const Index dim = GENERATE(32, 128);
  GruCase test = make_gru({6, 5}, dim, 32);
  for (Index i = 0; i < test.bias.rows; i += 5) test.bias(i) = i % 2 == 0 ? 200 : -200;
  check_against_reference(test, product_tolerance());
}

TEST_CASE("A text's vector does not depend on its batch", "[gru]") {
  const Index dim = GENERATE(100, 128);
  GruCase batch = make_gru(Draw(3).lengths(20, 1, 8), dim, 32);
  const Table together = run(batch).at("out");
  for (const Index text : {0, 13, 19}) {
    GruCase alone = batch;
    alone.mode = GruMode::inference;
    alone.tokens.assign(batch.tokens.begin() + batch.offsets[text],
                        batch.tokens.begin() + batch.offsets[text + 1]);
    alone.offsets = {0, static_cast<std::int32_t>(alone.tokens.size())};
    check_close(run(alone).at("out").values, std::span(together.values).subspan(text * dim, dim),
                half_precision() ? Tolerance{1e-3} : Tolerance{1e-6});
  }
}

TEST_CASE("The GRU passes NaN on", "[gru]") {
  const Index dim = GENERATE(32, 128);
  GruCase test = make_gru({4, 3, 2}, dim, 32);
  SECTION("from a word") {
    test.words(test.tokens[5], 3) = kNan;
  }
  SECTION("from a weight") {
    test.recurrent(dim + 1, 2) = kNan;
  }
  SECTION("from the gradient") {
    test.out_gradient(1, 2) = kNan;
  }
  check_passes_nan(test);
}

TEST_CASE("The GRU repeats", "[gru]") {
  const Index dim = GENERATE(40, 128);
  check_repeats(make_gru(Draw(4).lengths(40, 0, 6), dim, 24), product_tolerance());
}

TEST_CASE("The GRU's workspace never shrinks when a count grows", "[gru]") {
  const GruMode mode = GENERATE(GruMode::inference, GruMode::training);
  Draw draw(5);
  for (int trial = 0; trial < 200; ++trial) {
    const Index texts = draw.between(1, 3000);
    const Index longest = draw.between(2, 100);
    const GruShape shape{texts, longest + texts,           longest, draw.between(1, 5000),
                         128,   trial % 2 == 0 ? 128 : 100};
    for (const auto count : {&GruShape::texts, &GruShape::tokens, &GruShape::longest, &GruShape::words}) {
      GruShape larger = shape;
      larger.*count += draw.between(1, 300);
      CHECK(backend().gru_workspace_bytes(larger, mode) >= backend().gru_workspace_bytes(shape, mode));
    }
  }
}

TEST_CASE("The GRU matches the reference on random shapes", "[gru]") {
  const int seed = GENERATE(range(0, 8));
  CAPTURE(seed);
  Draw draw(seed);
  const Ids lengths = draw.lengths(draw.between(1, 30), 0, 10);
  const Index dim = draw.between(2, 70);
  const Index word_dim = draw.between(1, 70);
  check_against_reference(make_gru(lengths, dim, word_dim, draw.between(1, 40), seed), product_tolerance());
}

TEST_CASE("The GRU repeats on a batch of abstracts", "[gru][large]") {
  check_repeats(make_gru(Draw(6).lengths(75, 0, 100), 128, 128, 1000), product_tolerance());
}

TEST_CASE("The GRU handles thousands of short texts", "[gru][large]") {
  check_against_reference(make_gru(Draw(7).lengths(4500, 0, 2), 128, 8, 300), product_tolerance());
}

}  // namespace
}  // namespace carl::test
