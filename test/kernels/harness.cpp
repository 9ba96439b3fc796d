#include "test/kernels/harness.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "kernels/loader.h"
#include "test/support/catch.h"

namespace carl::test {
namespace {

std::string environment(const char* name, const std::string& otherwise) {
  const char* const value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

double root_mean_square(std::span<const double> values) {
  double squares = 0;
  for (const double value : values) squares += std::isinf(value) ? 0 : value * value;
  return values.empty() ? 0 : std::sqrt(squares / static_cast<double>(values.size()));
}

std::string module_under_test() {
  return environment("CARL_TEST_BACKEND", cpu_modules().front());
}

/// Runs before any case does, so this skip can hide no failure.
[[gnu::constructor]] void skip_unless_the_machine_has_the_module() {
  const std::string module = module_under_test();
  if (module == "cuda" && !has_gpu_driver()) {
    std::puts("SKIPPED: no NVIDIA driver is installed");
  } else if (module.starts_with("cpu_avx") && std::ranges::count(cpu_modules(true), module) == 0) {
    std::printf("SKIPPED: this processor lacks the instructions of %s\n", module.c_str());
  } else {
    return;
  }
  std::exit(CARL_SKIP_CODE);
}

}  // namespace

std::unique_ptr<Backend> make_backend(int threads) {
  return load_backend(module_under_test(), {.threads = threads, .half_precision = half_precision()});
}

Backend& backend() {
  // Never destroyed: a device's runtime may shut down before the destructors of statics run.
  static Backend* const shared = make_backend().release();
  return *shared;
}

bool half_precision() {
  return environment("CARL_TEST_HALF", "0") == "1" || is_bf16();
}

bool is_bf16() {
  return module_under_test().ends_with("_bf16");
}

Tolerance product_tolerance() {
  if (is_bf16()) return {1.5e-2, 1e-6};  // it has three bits fewer than fp16
  return half_precision() ? Tolerance{5e-3, 1e-6} : Tolerance{2e-5, 1e-7};
}

std::string disagreement(std::span<const double> actual, std::span<const double> expected,
                         Tolerance tolerance) {
  std::ostringstream message;
  message.precision(9);
  if (actual.size() != expected.size()) {
    message << actual.size() << " values, expected " << expected.size();
    return message.str();
  }
  const double scale = root_mean_square(expected);
  std::vector<double> errors(actual.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (actual[i] == expected[i]) continue;
    errors[i] = std::abs(actual[i] - expected[i]);
    const double limit = 10 * (tolerance.absolute + tolerance.relative * (scale + std::abs(expected[i])));
    if (!std::isfinite(errors[i]) || errors[i] > limit) {
      message << "value " << i << " of " << actual.size() << " is " << actual[i] << ", expected "
              << expected[i];
      return message.str();
    }
  }
  const double error = root_mean_square(errors);
  if (error > tolerance.absolute + tolerance.relative * scale) {
    message << "the error is " << error << " in values of about " << scale;
  }
  return message.str();
}

void check_close(std::span<const double> actual, std::span<const double> expected, Tolerance tolerance) {
  const std::string difference = disagreement(actual, expected, tolerance);
  INFO(difference);
  CHECK(difference.empty());
}

}  // namespace carl::test
