// Cases on either side of the thresholds inside the CUDA back end. They run on the emulator and on a GPU.
#include <algorithm>
#include <cmath>

#include "test/kernels/checks.h"
#include "test/support/catch.h"

namespace carl::test {
namespace {

bool is_emulated() {
  return backend().description().find("emulated") != std::string::npos;
}

/// Relative alone, so that small gradients are held to it too.
Tolerance gru_tolerance() {
  return {product_tolerance().relative, 0};
}

TEST_CASE("Every size of tile matches the reference, and gives a text the same bits", "[gru]") {
  // Empty texts at the end of a batch change only the tile. On a GPU, steps of 1.5 reach each size for any
  // number of multiprocessors.
  const GruCase few = make_gru({9, 9, 8, 7, 6, 5, 5, 4, 3, 2, 2, 1, 1}, 128);
  const std::vector<double> expected = run(few).at("out").values;
  for (Index texts = 16; texts < (is_emulated() ? 40 : 8000); texts += texts / 2) {
    CAPTURE(texts);
    GruCase padded = few;
    padded.offsets.resize(texts + 1, few.offsets.back());
    padded.out_gradient = Draw(1).table(texts, 128);
    const std::vector<double> out = run(padded).at("out").values;
    check_close(std::span(out).first(expected.size()), expected, kExact);
    check_against_reference(make_gru(Draw(texts).lengths(texts, 0, texts < 40 ? 9 : 5), 128),
                            gru_tolerance());
  }
}

TEST_CASE("Whole tiles of every size run, in a batch that is small enough for a sanitizer",
          "[gru][sanitize]") {
  // The tile follows the count of texts for each multiprocessor: 8 up to 8 of them, 16 up to 16, and then 32.
  // Empty texts raise that count at no cost, and doubling it skips no size on a card of up to 256.
  for (Index texts = 10; texts <= (is_emulated() ? 40 : 5120); texts *= 2) {
    CAPTURE(texts);
    Ids lengths = Draw(texts).lengths(std::min<Index>(texts, 40), 1, 6);
    lengths.resize(texts);
    check_against_reference(make_gru(lengths, 128), gru_tolerance());
  }
}

TEST_CASE("Tiles shorter than the pipeline of copies start and end cleanly", "[gru]") {
  const int longest = GENERATE(1, 2, 3, 4, 5);
  const Index texts = GENERATE(3, 35);
  CAPTURE(longest, texts);
  check_against_reference(make_gru(Ids(texts, longest), 128), gru_tolerance());
}

TEST_CASE("The fp32 recurrence reaches the limits of a block", "[gru]") {
  const Index dim = GENERATE(256, 257, 1024);
  CAPTURE(dim);
  check_against_reference(make_gru({3, 2, 2, 1, 1}, dim), gru_tolerance());
  CHECK_THROWS_WITH(backend().gru_workspace_bytes({1, 1, 1, 1, 1, 1025}, GruMode::training),
                    Contains("at most 1024"));
}

TEST_CASE("The gradient's scale follows the batch", "[gru]") {
  GruCase test = make_gru({60, 9, 1, 0}, 128);
  const auto scale_rows = [&](Index first, Index last, double factor) {
    for (Index i = first * 128; i < last * 128; ++i) test.out_gradient.values[i] *= factor;
  };
  SECTION("tiny") {
    scale_rows(0, 4, 0x1p-80);
  }
  SECTION("huge") {
    scale_rows(0, 4, 0x1p+80);
  }
  SECTION("zero") {
    scale_rows(0, 4, 0);
  }
  SECTION("an empty text has no say") {
    scale_rows(3, 4, 0x1p+60);
  }
  check_against_reference(test, gru_tolerance());
}

TEST_CASE("A text keeps its word's gradient beside one a thousand times as large", "[gru]") {
  GruCase test = make_gru({100, 1}, 128);
  std::ranges::fill(test.tokens, 0);
  test.tokens.back() = 1;
  for (Index unit = 0; unit < 128; ++unit) test.out_gradient(0, unit) /= 1024;
  const auto first_word = [&](const Results& results) {
    const std::vector<double>& values = results.at("words gradient").values;
    return std::vector(values.begin(), values.begin() + test.words.cols);
  };
  check_close(first_word(run(test)), first_word(test.reference()), gru_tolerance());
}

TEST_CASE("An infinite gradient is not clipped to a finite one", "[gru]") {
  GruCase test = make_gru({3, 2}, 128);
  test.out_gradient(1, 5) = INFINITY;
  const std::vector<double> bias = run(test).at("bias gradient").values;
  CHECK_FALSE(std::ranges::all_of(bias, [](double value) { return std::isfinite(value); }));
}

TEST_CASE("States that are held for long keep their gradients", "[gru]") {
  GruCase test = make_gru({100, 80}, 128);
  for (Index unit = 0; unit < 128; ++unit) test.bias(unit) += 4;  // z is about 0.98
  check_against_reference(test, gru_tolerance());
}

TEST_CASE("Segments of any length and place are summed exactly", "[sparse]") {
  // Small whole numbers add exactly in any order, so one lost or repeated term shows.
  const Ids lengths{32,  1, 31,   64,    0, 384, 512, 33,  1023, 63, 511,
                    513, 2, 1100, 50000, 5, 65,  65,  127, 0,    129};
  const Index dim = GENERATE(4, 35);
  const bool add = GENERATE(false, true);
  CAPTURE(dim, add);
  Draw draw(1);
  const auto whole_numbers = [&](Index rows, Index cols) {
    Table table(rows, cols);
    for (double& value : table.values) value = draw.between(1, 9);
    return table;
  };
  const Ids offsets = offsets_of(lengths);

  SumRowsCase sum;
  sum.sparse = {offsets, draw.ids(offsets.back(), 50), whole_numbers(offsets.back(), 1)};
  sum.table = whole_numbers(50, dim);
  if (add) sum.start = whole_numbers(std::ssize(lengths), dim);
  check_against_reference(sum, kExact);

  // The same segments, out of order, and when adding, in a table with more rows than there are terms.
  SpreadRowsCase spread;
  spread.sparse = sum.sparse;
  for (Index row = 0; row < std::ssize(lengths); ++row) {
    for (Index i = offsets[row]; i < offsets[row + 1]; ++i) {
      spread.sparse.columns[i * 7919 % offsets.back()] = static_cast<std::int32_t>(3 * row);
    }
  }
  spread.in = whole_numbers(std::ssize(lengths), dim);
  spread.columns = add && dim == 4 ? 60000 : 3 * std::ssize(lengths);
  if (add) spread.start = whole_numbers(spread.columns, dim);
  check_against_reference(spread, kExact);
}

TEST_CASE("top_k takes several passes and sorts over rising and tied scores", "[top_k][sanitize]") {
  const auto [columns, k] =
      GENERATE(table<Index, Index>({{1025, 1025}, {2048, 512}, {5000, 513}, {5000, 1}}));
  CAPTURE(columns, k);
  TopKCase test;
  test.k = k;
  test.scores = Table(3, columns);
  for (Index j = 0; j < columns; ++j) {
    test.scores(0, j) = static_cast<double>(j - 1000);
    test.scores(1, j) = static_cast<double>(j % 3);
    test.scores(2, j) = j % 2 == 0 ? -0.0 : 0.0;
  }
  check_against_reference(test, kExact);
}

TEST_CASE("The softmax loss joins the slices of a large matrix of scores", "[softmax]") {
  // 4,200 squared is just over one slice. Only the first and last queries have targets.
  constexpr std::int32_t kRows = 4200;
  Draw draw(1);
  SoftmaxCase test;
  test.queries = draw.table(kRows, 2);
  if (GENERATE(false, true)) test.keys = draw.table(kRows, 2);
  test.groups = {0, 100, kRows};
  test.bias = draw.table(kRows, 1);
  test.targets = {Ids(kRows + 1, 2), {1, kRows - 1, 0, kRows - 2}, draw.table(4, 1, 0.5, 1)};
  test.targets.offsets.front() = 0;
  test.targets.offsets.back() = 4;
  check_against_reference(test, product_tolerance());
}

TEST_CASE("Running out of memory names the bytes, and leaves the back end usable", "[backend]") {
  CHECK_THROWS_WITH(
      backend().allocate(std::size_t{1} << 46, Memory::device),
      Catch::Matchers::Matches("out of GPU memory.*: 70368744177664 bytes wanted, [0-9]+ free"));
  check_against_reference(make_gru({2, 1}, 8), gru_tolerance());
}

TEST_CASE("Any mark can be waited for, and the last 64 timed", "[backend]") {
  const auto fresh = make_backend();
  CHECK_NOTHROW(fresh->wait({}));
  std::vector<Backend::Mark> marks(65);
  for (Backend::Mark& mark : marks) mark = fresh->mark();
  CHECK_NOTHROW(fresh->wait(marks[0]));
  CHECK(fresh->seconds_between(marks[1], marks[64]) >= 0);
  CHECK_THROWS_WITH(fresh->seconds_between(marks[0], marks[64]), Contains("last 64"));
}

}  // namespace
}  // namespace carl::test
