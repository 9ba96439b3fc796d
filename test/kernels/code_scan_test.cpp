#include "kernels/random.h"
#include "test/kernels/harness.h"
#include "test/support/catch.h"

namespace carl::test {
namespace {

TEST_CASE("a scan of codes gives the products of its formula", "[code_scan]") {
  if (!backend().is_host()) {
    CHECK_THROWS_AS(backend().scan_codes({}), std::logic_error);
    return;
  }
  const Index rows = GENERATE(0, 16, 80);
  const Index dims = GENERATE(8, 40, 128, 1024);
  const Index count = GENERATE(1, 4, 7);
  const int extreme = GENERATE(0, 127, -127);  // the largest sums must not overflow
  CAPTURE(rows, dims, count, extreme);
  Random random(RandomKey{static_cast<std::uint64_t>(rows + dims + count)});

  std::vector<int> plain(rows * dims);
  std::vector<std::uint8_t> codes(rows * dims / 2);
  for (Index i = 0; i < rows * dims; ++i) {
    plain[i] = extreme != 0 ? 15 : static_cast<int>(random.below(16));
    codes[CodeScan::byte_of(i / dims, i % dims, dims)] |= plain[i] << (i % CodeScan::kDims < 4 ? 0 : 4);
  }
  std::vector<float> scales(rows);
  for (float& scale : scales) scale = random.uniform();
  std::vector<std::int8_t> weights(count * dims);
  for (std::int8_t& weight : weights)
    weight = static_cast<std::int8_t>(extreme != 0 ? extreme : static_cast<int>(random.below(255)) - 127);

  std::vector<float> out(count * rows, NAN);
  std::vector<CodeScan::Query> queries;
  std::vector<double> expected;
  for (Index q = 0; q < count; ++q) {
    queries.push_back({&weights[q * dims], random.uniform(), 100 * random.uniform(), random.uniform(),
                       out.data() + q * rows});
    for (Index row = 0; row < rows; ++row) {
      double sum = 0;
      for (Index dim = 0; dim < dims; ++dim) sum += weights[q * dims + dim] * plain[row * dims + dim];
      expected.push_back(scales[row] * (queries[q].gain * sum + queries[q].offset) + queries[q].shift);
    }
  }
  backend().scan_codes({rows, dims, codes.data(), scales.data(), {queries.data(), count}});
  check_close(out, expected);
}

}  // namespace
}  // namespace carl::test
