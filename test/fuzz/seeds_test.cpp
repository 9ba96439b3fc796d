// Replays the fuzzers' seeds. Those named found-* once were findings; the others are ordinary files.
#include "kernels/random.h"
#include "test/fuzz/targets.h"
#include "test/support/catch.h"
#include "test/support/support.h"

using namespace carl;
using namespace carl::test;
namespace fs = std::filesystem;

TEST_CASE("each parser reads its seeds, and reads or refuses them when damaged") {
  for (const auto& [name, target] : fuzz_targets()) {
    for (const auto& seed : fs::directory_iterator(CARL_SOURCE_DIR "/test/fuzz/seeds/" + name)) {
      CAPTURE(seed.path());
      const std::string bytes = read_file(seed);
      const bool accepted = accepts(target, bytes);
      if (seed.path().filename().string().starts_with("found-")) continue;
      CHECK(accepted);
      Random random({1});
      for (int trial = 0; trial < 40; ++trial) {
        std::string damaged = bytes;
        damaged[random.below(damaged.size())] = static_cast<char>(random.word());
        damaged.erase(random.below(damaged.size()), random.below(20));
        CHECK_NOTHROW(accepts(target, damaged));
      }
    }
  }
}
