#define CATCH_CONFIG_RUNNER  // makes Catch2 2 compile itself here
#include <cstdio>
#include <cstdlib>
#include <set>

#include "test/support/catch.h"
#include "test/support/skip.h"

namespace {

std::set<std::string> reasons_to_skip;

}  // namespace

void carl::test::skip(const std::string& reason) {
  reasons_to_skip.insert(reason);
  throw Catch::TestFailureException();  // ends a case without counting as a failure; Catch2 2 has no SKIP
}

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a crash fails the test too
  Catch::Session session;
#if !__has_include(<catch2/catch_all.hpp>)
  session.configData().warnings =
      Catch::WarnAbout::NoTests;  // a filter that matches no case fails, as in Catch2 3
#endif
  // Catch2 returns the number of failures, which could equal the skip code.
  const bool passed = session.run(argc, argv) == 0;
  for (const std::string& reason : reasons_to_skip) std::printf("SKIPPED: %s\n", reason.c_str());
  if (!passed) return EXIT_FAILURE;
  return reasons_to_skip.empty() ? EXIT_SUCCESS : CARL_SKIP_CODE;
}
