#define CATCH_CONFIG_RUNNER  // makes Catch2 2 compile itself here
#include <cstdio>
#include <cstdlib>

#include "test/support/catch.h"
#include "test/support/skip.h"

void carl::test::skip(const std::string& reason) {
  std::printf("SKIPPED: %s\n", reason.c_str());
  std::fflush(stdout);
  std::_Exit(CARL_SKIP_CODE);
}

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a crash fails the test too
  // Catch2 returns the number of failures, which could equal the skip code.
  return Catch::Session().run(argc, argv) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
