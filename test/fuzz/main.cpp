// libFuzzer's entry. The environment variable CARL_FUZZ names the target.
#include <cstdint>
#include <cstdlib>

#include "test/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const name = std::getenv("CARL_FUZZ");
  static const auto& target = carl::test::fuzz_targets().at(name != nullptr ? name : "");
  carl::test::accepts(target, {reinterpret_cast<const char*>(data), size});
  return 0;
}
