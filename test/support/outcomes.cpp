#include "test/support/outcomes.h"

#include <cmath>
#include <numeric>

#include "kernels/error.h"

namespace carl::test {

std::string input_error(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

bool follows(const std::vector<double>& counts, const std::vector<double>& weights) {
  const double draws = std::accumulate(counts.begin(), counts.end(), 0.0);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  double statistic = 0;
  double freedom = -1;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const double expected = draws * weights[i] / total;
    if (expected == 0 && counts.at(i) > 0) return false;
    if (expected == 0) continue;
    statistic += (counts.at(i) - expected) * (counts.at(i) - expected) / expected;
    ++freedom;
  }
  // The bound of Laurent and Massart on the tail of chi-square.
  const double log_odds = std::log(1e6);
  return draws > 0 && statistic < freedom + 2 * std::sqrt(freedom * log_odds) + 2 * log_odds;
}

}  // namespace carl::test
