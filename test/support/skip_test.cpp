// The program runs itself on the hidden cases, as CTest would, and checks its exit codes.
#include "test/support/skip.h"

#include "test/kernels/harness.h"
#include "test/support/catch.h"
#include "test/support/shell.h"

using namespace carl::test;

TEST_CASE("fails first", "[.][early]") {
  FAIL_CHECK("on purpose");
}
TEST_CASE("skips", "[.][skip]") {
  skip("on purpose");
}
TEST_CASE("fails last", "[.][late]") {
  FAIL_CHECK("on purpose");
}
TEST_CASE("loads its back end", "[.][load]") {
  CHECK_FALSE(backend().description().empty());
}

TEST_CASE_METHOD(Shell, "a skip hides no failure, before it or after it") {
  CHECK(run("carl_test_skip '[skip]'") == CARL_SKIP_CODE);
  CHECK_THAT(out, Contains("SKIPPED: on purpose"));
  CHECK(run("carl_test_skip '[early],[skip]'") == 1);
  CHECK(run("carl_test_skip '[skip],[late]'") == 1);
}

TEST_CASE_METHOD(Shell, "where there is a driver, a CUDA module that does not load is a failure") {
  // Any library under the driver's name will do. It lacks all that the module needs.
  std::filesystem::create_symlink(CARL_BIN_DIR "/../lib/carl/cpu.so", *this / "libcuda.so.1");
  environment = "CARL_TEST_BACKEND=cuda LD_LIBRARY_PATH=.";
  CHECK(run("carl_test_skip '[load]'") == 1);
  CHECK_THAT(out, Contains("FAILED") && !Contains("SKIPPED"));
}
