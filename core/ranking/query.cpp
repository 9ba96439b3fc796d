#include "core/ranking/query.h"

#include "core/model/vector_math.h"

namespace carl {

bool Seed::is_blank() const {
  return inverse_length(vector) == 0 && words.empty() && ties.empty();
}

std::vector<float> Query::vector() const {
  if (seeds.size() == 1) return seeds.front().vector;
  std::vector<float> sum(seeds.front().vector.size());
  for (const Seed& seed : seeds) add_scaled(sum, seed.weight * inverse_length(seed.vector), seed.vector);
  return sum;
}

}  // namespace carl
