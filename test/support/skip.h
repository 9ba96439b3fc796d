#pragma once

#include <string>

namespace carl::test {

/// Ends the process so that CTest reports it as skipped; Catch2 2 cannot skip a single case. A test that may
/// call this needs a CTest entry of its own.
[[noreturn]] void skip(const std::string& reason);

}  // namespace carl::test
