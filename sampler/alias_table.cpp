#include "sampler/alias_table.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace carl {

void fill_alias_cells(std::span<const float> weights, std::span<AliasCell> cells) {
  // A graph calls this once a node, so the lists are kept between calls.
  thread_local std::vector<double> load;
  thread_local std::vector<std::int32_t> light;
  thread_local std::vector<std::int32_t> heavy;
  load.assign(weights.begin(), weights.end());
  light.clear();
  heavy.clear();

  const double mean = std::accumulate(load.begin(), load.end(), 0.0) / std::ssize(load);
  for (std::int32_t i = 0; i < std::ssize(load); ++i) {
    load[i] /= mean;
    cells[i] = {1, i};
    auto& pile = load[i] < 1 ? light : heavy;
    pile.push_back(i);
  }
  // Cells left over when either list ends are full but for rounding, and keep their own index.
  while (!light.empty() && !heavy.empty()) {
    const std::int32_t taker = light.back();
    const std::int32_t giver = heavy.back();
    light.pop_back();
    cells[taker] = {static_cast<float>(load[taker]), giver};
    load[giver] -= 1 - load[taker];
    if (load[giver] < 1) {
      heavy.pop_back();
      light.push_back(giver);
    }
  }
}

AliasTable::AliasTable(std::span<const float> weights) {
  if (std::ranges::none_of(weights, [](float weight) { return weight > 0; })) return;
  std::vector<AliasCell> cells(weights.size());
  fill_alias_cells(weights, cells);
  cells_ = std::move(cells);
}

AliasTable AliasTable::from_counts(std::span<const std::int64_t> counts, double power) {
  std::vector<float> weights(counts.size());
  std::ranges::transform(counts, weights.begin(), [power](std::int64_t count) {
    return count > 0 ? static_cast<float>(std::pow(count, power)) : 0.0F;
  });
  return AliasTable(weights);
}

}  // namespace carl
