#include "core/text/json.h"

#include <bit>
#include <cmath>

#include "kernels/random.h"
#include "test/support/catch.h"

using namespace carl;

TEST_CASE("JSON keeps its order, stays on one line, and cannot end a script element") {
  CHECK(json_text({{"z", "</script>\n\"é\xFF"}, {"a", or_null(std::optional<int>())}}) ==
        "{\"z\":\"\\u003c/script>\\n\\\"é\uFFFD\",\"a\":null}");
}

TEST_CASE("a float is written briefly, and reads back exactly") {
  CHECK(json_text(json_array(std::vector{0.1F, -2.5e-7F}, json_float)) == "[0.1,-2.5e-07]");
  Random random(RandomKey{1});
  for (int trial = 0; trial < 5000; ++trial) {
    const auto value = std::bit_cast<float>(random.word());
    if (std::isfinite(value)) REQUIRE(Json::parse(json_text(json_float(value))).get<float>() == value);
  }
}
