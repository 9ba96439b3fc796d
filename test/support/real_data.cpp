// Apart from the rest, because skipping links in Catch2's main, and the fuzzer has its own.
#include "test/support/skip.h"
#include "test/support/support.h"

namespace carl::test {

std::filesystem::path real_data(const std::string& name) {
  std::filesystem::path path = std::filesystem::path(CARL_DATA_DIR) / name;
  if (!std::filesystem::exists(path)) skip(path.string() + " is absent");
  return path;
}

}  // namespace carl::test
