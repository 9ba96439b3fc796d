// For any test that runs on a back end: choosing it, and comparing arrays.
//
// CARL_TEST_BACKEND names the module (default: the fastest CPU module), and CARL_TEST_HALF=1 turns on
// BackendOptions::half_precision. The whole program is skipped where the machine lacks that module's
// instructions or has no GPU driver. Any other failure to load the module fails the test.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernels/backend.h"

namespace carl::test {

/// A new back end of the kind under test.
std::unique_ptr<Backend> make_backend(int threads = 1);

/// One such back end, with one thread, for the whole process.
Backend& backend();

/// Whether the factors of products are rounded: on tensor cores, or by a module for bf16.
bool half_precision();
bool is_bf16();

/// Arrays agree if the root mean square of the error is at most absolute + relative * that of the expected
/// values, and no single error is over ten times its share of that. NaN agrees with nothing.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
};
inline constexpr Tolerance kExact{};
inline constexpr Tolerance kSinglePrecision{1e-5, 1e-7};

/// For whatever passes through the GRU or a matrix product, which may run in half precision.
Tolerance product_tolerance();

/// Empty if the arrays agree, and otherwise says how they differ.
std::string disagreement(std::span<const double> actual, std::span<const double> expected,
                         Tolerance tolerance);

/// Fails the running test case, which goes on, unless the arrays agree.
void check_close(std::span<const double> actual, std::span<const double> expected,
                 Tolerance tolerance = kSinglePrecision);

template <class Actual, class Expected>
void check_close(const std::vector<Actual>& actual, const std::vector<Expected>& expected,
                 Tolerance tolerance = kSinglePrecision) {
  const std::vector<double> wide_actual(actual.begin(), actual.end());
  const std::vector<double> wide_expected(expected.begin(), expected.end());
  check_close(std::span(wide_actual), std::span(wide_expected), tolerance);
}

}  // namespace carl::test
