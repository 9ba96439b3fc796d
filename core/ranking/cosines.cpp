#include "core/ranking/cosines.h"

#include <queue>

#include "core/model/vector_math.h"

namespace carl {

std::vector<ScannedCosines> ScannedCosines::scan(const Backend& backend, std::span<const Request> requests) {
  std::vector<ScannedCosines> all(requests.size());
  for (std::size_t first = 0; first < requests.size(); ++first) {
    const VectorTable& table = requests[first].table;
    if (table.compact == nullptr || all[first].memory_) continue;
    std::vector<ScannedCosines*> together;
    std::vector<std::span<const float>> units;
    for (std::size_t i = first; i < requests.size(); ++i) {
      if (requests[i].table != table) continue;
      ScannedCosines& one = *together.emplace_back(&all[i]);
      one.table_ = table;
      one.unit_.assign(requests[i].vector.begin(), requests[i].vector.end());
      one.is_zero_ = inverse_length(one.unit_) == 0;
      set_length(one.unit_);
      units.emplace_back(one.unit_);
    }
    const Index stride = table.compact->bounds_size();
    const auto memory = std::make_shared<RowScores>(std::ssize(units) * stride);
    table.compact->find_bounds(backend, units, memory->span());
    for (Index i = 0; i < std::ssize(together); ++i) {
      together[i]->bounds_ = memory->span().subspan(i * stride, table.compact->rows());
      together[i]->memory_ = memory;
    }
  }
  return all;
}

float ScannedCosines::exact(Row row) const {
  return dot(table_.vectors->row(table_.first + row), unit_) * table_.compact->inverse_lengths()[row];
}

std::vector<ScoredRow> ScannedCosines::top(Index count, float least, const RowFilter& open) const {
  return top_by(bounds_, [](Row, float cosine) { return cosine; }, count, least, open);
}

std::vector<ScoredRow> ScannedCosines::top_by(std::span<const float> score_bounds,
                                              const std::function<float(Row, float)>& score, Index count,
                                              float least, const RowFilter& open) const {
  TopK best(count, least);
  std::priority_queue<float, std::vector<float>, std::greater<>> best_scores;
  float bar = least;  // a row whose bound is below it cannot be among the best
  const auto rescore = [&](std::span<const Row> rows) {
    constexpr std::size_t kAhead = 6;  // rows that are fetched while one is scored
    for (std::size_t i = 0; i < rows.size() + kAhead; ++i) {
      if (i < rows.size() && score_bounds[rows[i]] >= bar) prefetch(rows[i]);
      if (i < kAhead || score_bounds[rows[i - kAhead]] < bar) continue;
      const Row row = rows[i - kAhead];
      const float found = score(row, exact(row));
      if (found < bar) continue;
      best.offer(row, found);
      best_scores.push(found);
      if (std::ssize(best_scores) > count) best_scores.pop();
      if (std::ssize(best_scores) == count) bar = best_scores.top();
    }
  };
  if (count == 0) return {};

  const BlockedScores blocked(score_bounds);
  const Index first_try = 16 + 2 * count;
  std::vector<Row> rows;
  for (const ScoredRow& likely : blocked.top(first_try, least, open)) rows.push_back(likely.row);
  rescore(rows);
  if (std::ssize(rows) < first_try || score_bounds[rows.back()] < bar) return std::move(best).take();

  // The query has many rows at nearly one distance. Where there are thousands, any of them would do.
  const Index most = 2000 + 8 * count;
  const auto comes_before = [&](Row a, Row b) {
    return std::pair(score_bounds[b], a) < std::pair(score_bounds[a], b);
  };
  const Row last_tried = rows.back();
  rows = blocked.rows_from(bar);
  std::erase_if(rows, [&](Row row) { return !comes_before(last_tried, row) || !open(row); });
  if (std::ssize(rows) > most) {
    std::ranges::nth_element(rows, rows.begin() + most, comes_before);
    rows.resize(most);
  }
  rescore(rows);
  return std::move(best).take();
}

}  // namespace carl
