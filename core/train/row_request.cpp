#include "core/train/row_request.h"

#include <numeric>

namespace carl {

std::vector<std::int32_t> RowRequest::fill(std::span<const std::int32_t> rows, Index with_gradient,
                                           int ranks) {
  counts.assign(ranks, 0);
  for (const std::int32_t row : rows) {
    if (row >= 0) ++counts[row % ranks];
  }
  std::vector<Index> next(ranks);
  std::exclusive_scan(counts.begin(), counts.end(), next.begin(), Index{0});
  for (auto* array : {&wanted, &sources.host, &gradient_rows.host})
    array->resize(next.back() + counts.back());
  std::vector<std::int32_t> places(rows.size(), -1);
  for (std::int32_t i = 0; i < std::ssize(rows); ++i) {
    if (rows[i] < 0) continue;
    const std::int32_t place = places[i] = static_cast<std::int32_t>(next[rows[i] % ranks]++);
    wanted[place] = rows[i] / ranks;
    sources.host[place] = i;
    gradient_rows.host[place] = i < with_gradient ? i : -1;
  }
  return places;
}

void RowRequest::add_to(BatchUpload& upload) {
  upload.add(sources);
  upload.add(gradient_rows);
}

}  // namespace carl
