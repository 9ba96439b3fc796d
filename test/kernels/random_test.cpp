#include "kernels/random.h"

#include <set>

#include "test/kernels/checks.h"
#include "test/support/catch.h"

namespace carl::test {
namespace {

/// The host's twin is the reference.
struct UniformCase : Case {
  explicit UniformCase(Index size) : count(size) {}

  [[nodiscard]] Results reference() const override {
    Table out(count);
    Random random(kKey);
    for (double& value : out.values) value = kBound * (2 * random.uniform() - 1);
    return {{"out", out}};
  }
  [[nodiscard]] Results run(Device& device) const override {
    const Output out = device.poisoned(count, 1);
    device.backend.fill_uniform(out.flat(), kBound, kKey);
    return {{"out", device.get(out)}};
  }

  static constexpr RandomKey kKey{0x0123456789ABCDEF};
  static constexpr float kBound = 0.3F;
  Index count;
};

TEST_CASE("Philox gives the known answers of Random123", "[random][reference]") {
  CHECK(philox({0, 0, 0, 0}, 0) == PhiloxBlock{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
  CHECK(philox({0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff}, 0xffffffffffffffff) ==
        PhiloxBlock{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
  CHECK(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0a4093822) ==
        PhiloxBlock{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
}

TEST_CASE("Forked keys differ by label and by order", "[random][reference]") {
  std::set<std::uint64_t> keys;
  for (int first = 0; first < 30; ++first) {
    for (int second = 0; second < 30; ++second) keys.insert(RandomKey{1}.fork(first).fork(second).value);
  }
  CHECK(keys.size() == 900);
}

TEST_CASE("Bounded draws are uniform", "[random][reference]") {
  Random random(RandomKey{2});
  std::vector<double> counts(7);
  for (int i = 0; i < 70000; ++i) ++counts.at(random.below(7));
  double chi_square = 0;
  for (const double count : counts) chi_square += (count - 10000) * (count - 10000) / 10000;
  CHECK(chi_square < 22.46);  // p = 0.001 at six degrees of freedom
  CHECK(unit_float(0) == 0);
  CHECK(unit_float(0xffffffff) < 1);
}

TEST_CASE("fill_uniform gives the host's bits", "[random]") {
  const Index count = GENERATE(0, 1, 31, 33, 40001);
  CAPTURE(count);
  check_repeats(UniformCase(count), kExact);
}

}  // namespace
}  // namespace carl::test
