// What every operation must satisfy.
#pragma once

#include <functional>

#include "test/kernels/cases.h"
#include "test/kernels/device.h"
#include "test/kernels/harness.h"

namespace carl::test {

/// Runs a case, and checks that it wrote only inside its arrays.
Results run(const Case& test, Backend& where = backend(), Index shift = 0);

void check_against_reference(const Case& test, Tolerance tolerance = kSinglePrecision);

/// Agrees with the reference on arrays that are not aligned, and gives the same bytes when run again. On the
/// CPU, it gives them for any alignment and any number of threads too.
void check_repeats(const Case& test, Tolerance tolerance = kSinglePrecision);

/// Each result in which the reference has NaN has some on the back end, and there is such a result.
void check_passes_nan(const Case& test);

/// Compares `gradient` with central differences of `loss` by each value of `input`, which it restores.
void check_gradient(const Table& gradient, Table& input, const std::function<double()>& loss);

/// The sum of the element-wise product: the loss whose gradient by `a` is `b`.
double inner(const Table& a, const Table& b);

}  // namespace carl::test
