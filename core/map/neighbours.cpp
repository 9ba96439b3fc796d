#include "core/map/neighbours.h"

namespace carl {
namespace {

/// Enough rows for a matrix product to run at full speed.
constexpr Index kQueriesPerBlock = 256;

}  // namespace

Neighbours nearest_points(Backend& backend, const HostMatrix& unit, PointRange among, Index k) {
  const Buffer<float> rows = to_device(backend, unit);
  const Index width = std::min<Index>(k + 1, among.count);  // a point finds itself too
  Buffer<float> scores(backend);
  Buffer<std::int32_t> best(backend);
  Buffer<float> values(backend);
  Neighbours neighbours;
  for (Index first = 0; first < unit.rows; first += kQueriesPerBlock) {
    const Index count = std::min(kQueriesPerBlock, unit.rows - first);
    backend.multiply(rows.matrix().slice(first, count), rows.matrix().slice(among.first, among.count),
                     Transpose::right, scores.resize(count, among.count), Write::overwrite);
    backend.top_k(scores.matrix(), best.resize(count, width), values.resize(count, width));
    const std::vector<std::int32_t> columns = best.download();
    const std::vector<float> cosines = values.download();
    for (Index i = 0; i < count; ++i) {
      for (Index j = i * width, kept = 0; j < (i + 1) * width && kept < k; ++j) {
        if (among.first + columns[j] == first + i) continue;
        neighbours.values.push_back({among.first + columns[j], cosines[j]});
        ++kept;
      }
      neighbours.end_list();
    }
  }
  return neighbours;
}

}  // namespace carl
