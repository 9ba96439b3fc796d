#pragma once

#include <cstdlib>

namespace carl::test {

/// Breaks the emulated card while it lives. test/emulator/faults.h has the names.
class EmulatedFault {
 public:
  explicit EmulatedFault(const char* name) { setenv("CARL_EMULATED_FAULT", name, 1); }
  EmulatedFault(const EmulatedFault&) = delete;
  EmulatedFault& operator=(const EmulatedFault&) = delete;
  ~EmulatedFault() { unsetenv("CARL_EMULATED_FAULT"); }
};

}  // namespace carl::test
