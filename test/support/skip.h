#pragma once

#include <string>

namespace carl::test {

/// Ends the running case, and lets the others run. CTest then reports the program as skipped, unless any case
/// has failed. So a case that may call this needs a CTest entry of its own. It must not be called inside an
/// assertion.
[[noreturn]] void skip(const std::string& reason);

}  // namespace carl::test
