// An inverted file, as in FAISS: the points are parted into cells around centres, and each query is compared
// with the points of the few cells whose centres are nearest to it.
#include "core/map/neighbours.h"

#include <numeric>
#include <ranges>

#include "core/model/vector_math.h"
#include "core/ranking/top_k.h"
#include "sampler/interruption.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

constexpr Index kPointsPerCell = 128;
constexpr Index kProbedCells = kMostForExactSearch / kPointsPerCell;

std::vector<Point> points_in(PointRange range) {
  std::vector<Point> points(range.count);
  std::iota(points.begin(), points.end(), range.first);
  return points;
}

/// For each row of one matrix, the best rows of another among those that it has been compared with.
class BestSoFar {
 public:
  BestSoFar(const RunContext& context, const HostMatrix& queries, const HostMatrix& answers, Index count)
      : context_(context),
        queries_(to_device(context.backend, queries)),
        answers_(to_device(context.backend, answers)),
        some_queries_(context.backend),
        some_answers_(context.backend),
        products_(context.backend) {
    best_.reserve(queries.rows);
    for (Index i = 0; i < queries.rows; ++i) best_.emplace_back(count);
  }

  void compare(std::span<const Point> queries, std::span<const Point> answers) {
    constexpr Index kProductsAtOnce = 1 << 19;
    constexpr Index kQueriesPerPiece = 64;
    if (answers.empty()) return;
    const Input right = gather(answers_, answers, some_answers_);
    const Index together = std::max(kProductsAtOnce / right.rows, 4 * kQueriesPerPiece);
    for (Index first = 0; first < std::ssize(queries); first += together) {
      allow_interruption();
      const auto some = queries.subspan(first, std::min(together, std::ssize(queries) - first));
      const Input left = gather(queries_, some, some_queries_);
      context_.backend.multiply(left, right, Transpose::right, products_.resize(left.rows, right.rows),
                                Write::overwrite);
      on_host_.resize(std::max<Index>(std::ssize(on_host_), left.rows * right.rows));
      context_.backend.download(on_host_.data(), products_.data(), float_bytes(left.rows, right.rows));
      parallel_for(left.rows, kQueriesPerPiece, context_.threads, [&](Index begin, Index end) {
        for (Index i = begin; i < end; ++i) {
          for (Index j = 0; j < right.rows; ++j)
            best_[some[i]].offer(Row{answers[j]}, on_host_[i * right.rows + j]);
        }
      });
    }
  }

  /// Best first.
  std::vector<std::vector<ScoredRow>> take() && {
    std::vector<std::vector<ScoredRow>> lists(best_.size());
    parallel_each(std::ssize(lists), context_.threads,
                  [&](Index i) { lists[i] = std::move(best_[i]).take(); });
    return lists;
  }

 private:
  Input gather(const Buffer<float>& table, std::span<const Point> points, Buffer<float>& rows) const {
    const Buffer<Point> places(context_.backend, points);
    context_.backend.join_rows({table.matrix(), places.span()},
                               rows.resize(std::ssize(points), table.matrix().cols));
    return rows.matrix();
  }

  RunContext context_;
  Buffer<float> queries_, answers_, some_queries_, some_answers_, products_;
  std::vector<float> on_host_;
  std::vector<TopK> best_;
};

/// By cell, those of the points that have its centre among their `count` nearest.
Ragged<Point> points_by_cell(const RunContext& context, const HostMatrix& unit, PointRange points,
                             const HostMatrix& centres, Index count) {
  BestSoFar nearest(context, unit, centres, count);
  nearest.compare(points_in(points), points_in({0, static_cast<Point>(centres.rows)}));
  std::vector<std::pair<Row, Point>> pairs;
  for (Point point = 0; const std::vector<ScoredRow>& cells : std::move(nearest).take()) {
    for (const ScoredRow& cell : cells) pairs.emplace_back(cell.row, point);
    ++point;
  }
  return grouped(centres.rows, pairs, &std::pair<Row, Point>::first, &std::pair<Row, Point>::second);
}

/// Evenly spaced points, each moved to the mean of those that are nearest to it.
HostMatrix cell_centres(const RunContext& context, const HostMatrix& unit, PointRange points) {
  HostMatrix centres;
  for (Point point = points.first; point < points.end(); point += kPointsPerCell)
    centres.add_row(unit.row(point));
  const Ragged<Point> members = points_by_cell(context, unit, points, centres, 1);
  parallel_each(centres.rows, context.threads, [&](Index cell) {
    for (const Point member : members[cell]) add_scaled(centres.row(cell), 1, unit.row(member));
    set_length(centres.row(cell));
  });
  return centres;
}

}  // namespace

Neighbours nearest_points(const RunContext& context, const HostMatrix& unit, PointRange among, Index k) {
  const PointRange all{0, static_cast<Point>(unit.rows)};
  BestSoFar nearest(context, unit, unit, k + 1);  // a point finds itself too
  if (among.count <= kMostForExactSearch) {
    nearest.compare(points_in(all), points_in(among));
  } else {
    const HostMatrix centres = cell_centres(context, unit, among);
    const Ragged<Point> members = points_by_cell(context, unit, among, centres, 1);
    HostMatrix used_centres;
    std::vector<Index> used_cells;
    for (Index cell = 0; cell < centres.rows; ++cell) {
      if (members[cell].empty()) continue;
      used_cells.push_back(cell);
      used_centres.add_row(centres.row(cell));
    }
    const Ragged<Point> askers = points_by_cell(context, unit, all, used_centres, kProbedCells);
    for (Index i = 0; i < askers.size(); ++i) nearest.compare(askers[i], members[used_cells[i]]);
  }

  Neighbours neighbours;
  for (const std::vector<ScoredRow>& list : std::move(nearest).take()) {
    const Index point = neighbours.size();
    const auto is_another = [point](const ScoredRow& found) { return found.row != point; };
    for (const auto [row, cosine] : list | std::views::filter(is_another) | std::views::take(k))
      neighbours.values.push_back({row, cosine});
    neighbours.end_list();
  }
  return neighbours;
}

}  // namespace carl
