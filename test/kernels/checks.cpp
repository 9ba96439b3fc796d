#include "test/kernels/checks.h"
#include "test/support/catch.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace carl::test {
namespace {

void check_results(const Results& actual, const Results& expected, Tolerance tolerance) {
  REQUIRE(actual.size() == expected.size());
  for (const auto& [name, table] : expected) {
    INFO(name);
    check_close(actual.at(name).values, table.values, tolerance);
  }
}

void check_same_bytes(const Results& actual, const Results& expected) {
  for (const auto& [name, table] : expected) {
    INFO(name);
    const std::vector<double>& values = actual.at(name).values;
    INFO(disagreement(values, table.values, kExact));
    CHECK(std::ranges::equal(std::as_bytes(std::span(values)), std::as_bytes(std::span(table.values))));
  }
}

bool has_nan(const Table& table) {
  return std::ranges::any_of(table.values, [](double value) { return std::isnan(value); });
}

}  // namespace

Results run(const Case& test, Backend& where, Index shift) {
  Device device(where, shift);
  Results results = test.run(device);
  CHECK(device.margins_intact());
  return results;
}

void check_against_reference(const Case& test, Tolerance tolerance) {
  check_results(run(test), test.reference(), tolerance);
}

void check_repeats(const Case& test, Tolerance tolerance) {
  const Results first = run(test, backend(), 1);
  check_results(first, test.reference(), tolerance);
  check_same_bytes(run(test, backend(), 1), first);
  if (!backend().description().starts_with("CPU")) return;
  for (const int threads : {1, 2, 5}) {
    CAPTURE(threads);
    check_same_bytes(run(test, *make_backend(threads), 3 * (threads - 1)), first);
  }
}

void check_passes_nan(const Case& test) {
  const Results actual = run(test);
  int spoiled = 0;
  for (const auto& [name, table] : test.reference()) {
    if (!has_nan(table)) continue;
    INFO(name);
    CHECK(has_nan(actual.at(name)));
    ++spoiled;
  }
  CHECK(spoiled > 0);
}

void check_gradient(const Table& gradient, Table& input, const std::function<double()>& loss) {
  constexpr double kStep = 1e-5;
  std::vector<double> slopes;
  for (double& value : input.values) {
    const double original = value;
    value = original + kStep;
    const double above = loss();
    value = original - kStep;
    const double below = loss();
    value = original;
    slopes.push_back((above - below) / (2 * kStep));
  }
  CHECK(inner(gradient, gradient) > 0);
  check_close(gradient.values, slopes, {1e-7, 1e-9});
}

double inner(const Table& a, const Table& b) {
  return std::inner_product(a.values.begin(), a.values.end(), b.values.begin(), 0.0);
}

}  // namespace carl::test
