// The check of a GPU, on the back end that CARL_TEST_BACKEND names. tools/gpu_test.py breaks the kernels.
#include "core/run/device_check.h"

#include <cmath>

#include "core/run/check_batch.h"
#include "test/kernels/harness.h"
#include "test/support/catch.h"
#include "test/support/support.h"

namespace carl::test {
namespace {

Workload every_operation(Index dim) {
  Workload work{{}, dim, dim / 2};
  for (int operation = 0; operation <= static_cast<int>(Operation::adam); ++operation)
    work.operations.insert(static_cast<Operation>(operation));
  return work;
}

TEST_CASE("a sound card passes its check at any dimension, with ten times the room that it needs",
          "[device_check]") {
  const Workload work = every_operation(GENERATE(2, 3, 16, 50, 128, 260));
  const auto host = cpu();
  const std::vector<Index> thresholds = backend().gru_thresholds(work.dim);
  const auto given = CheckBatch(backend(), work, thresholds).run(0);
  const auto expected = CheckBatch(*host, work, thresholds).run(0);
  for (std::size_t i = 0; i < given.size(); ++i) {
    CAPTURE(work.dim, given[i].name);
    const double error = relative_error(given[i].values, expected[i].values);
    CHECK(error <= check_tolerance(half_precision()) / 10);
  }
}

}  // namespace
}  // namespace carl::test
