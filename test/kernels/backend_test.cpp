// Memory, order, and the promises that all operations share.
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>

#include "kernels/loader.h"
#include "test/kernels/checks.h"
#include "test/support/catch.h"

namespace carl::test {
namespace {

Ids counting(Index count) {
  Ids ids(count);
  std::iota(ids.begin(), ids.end(), 1);
  return ids;
}

TEST_CASE("A back end describes itself and its memory", "[backend]") {
  CHECK_FALSE(backend().description().empty());
  CHECK(backend().free_bytes() > 0);
}

TEST_CASE("A missing module is an error that names it", "[backend]") {
  CHECK_THROWS_WITH(load_backend("abacus", {}), Contains("abacus"));
}

TEST_CASE("A module that the processor cannot run is an error, and bf16 is loaded only if asked for",
          "[backend]") {
  for (const char* const module : {"cpu_avx2", "cpu_avx512", "cpu_avx512_bf16"}) {
    if (std::ranges::count(cpu_modules(true), module) == 0)
      CHECK_THROWS_WITH(load_backend(module, {}), Contains(module));
  }
  CHECK_FALSE(cpu_modules().front().ends_with("bf16"));
}

TEST_CASE("Allocations are aligned", "[backend]") {
  const Buffer<std::byte> buffer(backend(), GENERATE(1, 33, 3 << 20), 1,
                                 GENERATE(Memory::device, Memory::pinned));
  CHECK(reinterpret_cast<std::uintptr_t>(buffer.data()) % 256 == 0);
}

TEST_CASE("Values survive upload, copy and download, and zero clears only its range", "[backend]") {
  Ids values = counting(GENERATE(0, 1, 33, 700001));
  const auto threaded = make_backend(2);
  const Buffer<std::int32_t> first(*threaded, values);
  const Buffer<std::int32_t> second(*threaded, std::ssize(values));
  threaded->copy(second.data(), first.data(), values.size() * sizeof(std::int32_t));
  CHECK((second.download() == values));

  const Index third = std::ssize(values) / 3;
  zero(*threaded, second.span().slice(third, 2 * third));
  std::fill_n(values.begin() + third, 2 * third, 0);
  CHECK((second.download() == values));
}

TEST_CASE("Pinned memory may be reused once a mark has passed", "[backend]") {
  const Buffer<std::int32_t> pinned(backend(), 33, 1, Memory::pinned);
  const Buffer<std::int32_t> stored(backend(), 33);
  std::iota(pinned.data(), pinned.data() + 33, 1);
  backend().upload(stored.data(), pinned.data(), 33 * sizeof(std::int32_t));
  backend().wait(backend().mark());
  std::fill_n(pinned.data(), 33, 0);
  CHECK(stored.download() == counting(33));
}

TEST_CASE("An operation waits for an upload that was sent ahead", "[backend]") {
  constexpr Index kCount = 700001;
  const Buffer<std::int32_t> pinned(backend(), kCount, 1, Memory::pinned);
  const Buffer<std::int32_t> stored(backend(), kCount);
  const Buffer<std::int32_t> copied(backend(), kCount);
  std::iota(pinned.data(), pinned.data() + kCount, 1);
  backend().upload_ahead(stored.data(), pinned.data(), kCount * sizeof(std::int32_t));
  backend().copy(copied.data(), stored.data(), kCount * sizeof(std::int32_t));
  CHECK((copied.download() == counting(kCount)));
}

TEST_CASE("Marks never run backwards", "[backend]") {
  const Backend::Mark first = backend().mark();
  const Backend::Mark second = backend().mark();
  CHECK(backend().seconds_between(first, first) == 0);
  CHECK(backend().seconds_between(first, second) >= 0);
}

TEST_CASE("Each loss adds to what is already there", "[backend]") {
  Device device(backend());
  double* const loss = device.put_loss();
  const Output vectors = device.put(Table(3, 4));  // every dot product is 0
  const Output gradient = device.poisoned(3, 4);
  const Indices rows = device.put(Ids{0, 1, 2});
  const Span<float> ones = device.put(Table(3, 1, 1)).flat();
  const SparseRows targets = device.put(Sparse{{0, 1, 1, 1}, {1}, Table(1, 1, 1)});
  const Indices whole = device.put(Ids{0, 3});
  for (int round = 0; round < 2; ++round) {
    backend().triplet_loss({vectors, {rows.data, 1, 3}, 1, gradient, loss});
    backend().gaussian_loss(
        {vectors, device.put(Table(3, 4, 1)), rows, ones, gradient, device.poisoned(3, 4), loss});
    backend().softmax_loss({vectors, {}, whole, ones, targets, 1, gradient, {}, loss});
    backend().skip_gram({vectors, vectors, whole, rows, {nullptr, 1, 0}, 1, 1, 0, 1, loss});
  }
  const double each_round = 2 * std::log(2) + 12 + std::log(2) + 4 * std::log(2);
  check_close(device.get(loss).values, std::vector{2 * each_round});
}

TEST_CASE("The CPU flushes denormals inside an operation, and only there", "[backend]") {
  if (!backend().description().starts_with("CPU")) return;
  constexpr float kSmallest = std::numeric_limits<float>::min();
  SumRowsCase test;
  test.sparse = {{0, 1}, {0}, Table(1, 1, 0.25)};
  test.table = Table(1, 1, kSmallest);
  CHECK(run(test).at("out")(0) == 0);
  const volatile float smallest = kSmallest;
  CHECK(smallest / 4 > 0);
}

TEST_CASE("Comparisons fail on NaN, on one bad value and on a small bias", "[reference]") {
  const std::vector<double> expected(10000, 1);
  const auto with_first = [&](double value) {
    std::vector<double> values = expected;
    values[0] = value;
    return values;
  };
  CHECK(disagreement(with_first(1 + 1e-6), expected, kSinglePrecision).empty());
  CHECK_FALSE(disagreement(with_first(1 + 5e-4), expected, kSinglePrecision).empty());
  CHECK_FALSE(disagreement(with_first(kNan), with_first(kNan), kSinglePrecision).empty());
  CHECK_FALSE(disagreement(std::vector(10000, 1 + 2e-5), expected, kSinglePrecision).empty());
  CHECK_FALSE(disagreement({}, expected, kSinglePrecision).empty());
}

}  // namespace
}  // namespace carl::test
