#include "bench/check.h"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <stdexcept>

namespace carl::bench {

void require(bool condition, const std::string& complaint) {
  if (!condition) throw std::runtime_error(complaint);
}

void require_close(const test::Results& actual, const test::Results& expected, double tolerance) {
  for (const auto& [name, table] : actual) {
    const std::vector<double>& wanted = expected.at(name).values;
    require(table.values.size() == wanted.size(), fmt::format("the {} has the wrong shape", name));
    double errors = 0;
    double squares = 0;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      errors += (table.values[i] - wanted[i]) * (table.values[i] - wanted[i]);
      squares += wanted[i] * wanted[i];
    }
    const double error = std::sqrt(errors / squares);
    require(error <= tolerance,
            fmt::format("'{}' is off the reference by {:.2g}, and {:g} is allowed", name, error, tolerance));
  }
}

Ids spread_sample(Index count, Index size) {
  count = std::min(count, size);
  Ids sample(count);
  for (Index i = 1; i < count; ++i) sample[i] = static_cast<std::int32_t>(i * (size - 1) / (count - 1));
  return sample;
}

Ids pick(const Ids& values, const Ids& places) {
  Ids picked;
  for (const Index place : places) picked.push_back(values[place]);
  return picked;
}

Buffer<float> poisoned(Backend& backend, Index rows, Index cols) {
  return {backend, std::vector(rows * cols, std::numeric_limits<float>::quiet_NaN()), cols};
}

}  // namespace carl::bench
