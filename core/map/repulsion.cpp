#include "core/map/repulsion.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "sampler/parallel.h"
#include "sampler/widest_simd.h"

namespace carl {
namespace {

/// The points of a leaf share one walk of the tree, and fill the lanes of the processor's vectors.
constexpr Index kLeafSize = 16;
constexpr Index kLeavesPerPiece = 32;
/// A cell acts as one body once its diagonal is less than this share of its distance.
constexpr float kOpening = 0.8F;
constexpr float kFlat = 0.25F;

struct Body {
  Position position;
  Index point = 0;
};

struct Cell {
  Position low, high, centre;
  Index begin = 0;  ///< its bodies
  Index end = 0;
  Index next = 0;  ///< the cell after all of its descendants

  [[nodiscard]] bool is_leaf() const { return end - begin <= kLeafSize; }
  [[nodiscard]] float squared_distance(Position to) const {
    return (to - Position{std::clamp(to.x, low.x, high.x), std::clamp(to.y, low.y, high.y)}).squared();
  }
};

/// A k-d tree, with its cells in depth-first order. It splits by count, so equal points do not deepen it.
struct Tree {
  std::vector<Body> bodies;
  std::vector<Cell> cells;
  std::vector<Index> leaves;

  void build(Index begin, Index end) {
    Cell cell{bodies[begin].position, bodies[begin].position, {}, begin, end};
    for (Index i = begin; i < end; ++i) {
      const Position at = bodies[i].position;
      cell.low = {std::min(cell.low.x, at.x), std::min(cell.low.y, at.y)};
      cell.high = {std::max(cell.high.x, at.x), std::max(cell.high.y, at.y)};
      cell.centre += at;
    }
    cell.centre = cell.centre * (1.0F / (end - begin));
    const Index own = std::ssize(cells);
    cells.push_back(cell);
    if (cell.is_leaf()) {
      leaves.push_back(own);
    } else {
      const Position size = cell.high - cell.low;
      const auto axis = size.x > size.y ? &Position::x : &Position::y;
      const Index middle = begin + (end - begin + kLeafSize) / (2 * kLeafSize) * kLeafSize;  // whole leaves
      std::nth_element(bodies.begin() + begin, bodies.begin() + middle, bodies.begin() + end,
                       [axis](const Body& a, const Body& b) { return a.position.*axis < b.position.*axis; });
      build(begin, middle);
      build(middle, end);
    }
    cells[own].next = std::ssize(cells);
  }
};

struct Lanes {
  std::array<float, kLeafSize> x{}, y{}, push_x{}, push_y{}, total{};

  void feel(Position source, float mass) {
#pragma omp simd
    for (Index i = 0; i < kLeafSize; ++i) {
      const float dx = x[i] - source.x;
      const float dy = y[i] - source.y;
      const float q = 1 / (1 + dx * dx + dy * dy);
      total[i] += mass * q;
      push_x[i] += mass * q * q * dx;
      push_y[i] += mass * q * q * dy;
    }
  }
};

/// Sets the pushes on a leaf's points, and returns their sum of q.
CARL_WIDEST_SIMD double push_leaf(const Tree& tree, const Cell& leaf, std::vector<Position>& pushes) {
  const std::span own(tree.bodies.begin() + leaf.begin, tree.bodies.begin() + leaf.end);
  Lanes lanes;
  for (std::size_t i = 0; i < own.size(); ++i) {
    lanes.x[i] = own[i].position.x;
    lanes.y[i] = own[i].position.y;
  }
  for (Index at = 0; at < std::ssize(tree.cells);) {
    const Cell& cell = tree.cells[at];
    // q is flat near zero, so a very small cell looks like a point even from within.
    const bool far =
        (cell.high - cell.low).squared() < kOpening * kOpening * (kFlat + leaf.squared_distance(cell.centre));
    if (far) {
      lanes.feel(cell.centre, cell.end - cell.begin);
    } else if (cell.is_leaf()) {
      for (Index i = cell.begin; i < cell.end; ++i) lanes.feel(tree.bodies[i].position, 1);
    }
    at = far ? cell.next : at + 1;
  }
  double total = 0;
  for (std::size_t i = 0; i < own.size(); ++i) {
    pushes[own[i].point] = {lanes.push_x[i], lanes.push_y[i]};
    total += lanes.total[i] - 1;  // less the point itself
  }
  return total;
}

}  // namespace

std::vector<Position> repulsion(std::span<const Position> positions, int threads) {
  std::vector<Position> pushes(positions.size());
  if (positions.size() < 2) return pushes;
  Tree tree;
  for (const Position position : positions) tree.bodies.push_back({position, std::ssize(tree.bodies)});
  tree.build(0, std::ssize(positions));

  std::vector<double> totals(tree.leaves.size());
  parallel_for(std::ssize(totals), kLeavesPerPiece, threads, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) totals[i] = push_leaf(tree, tree.cells[tree.leaves[i]], pushes);
  });
  const double total = std::accumulate(totals.begin(), totals.end(), 0.0);
  for (Position& push : pushes) push = push * (total > 0 ? 1 / total : 0);
  return pushes;
}

}  // namespace carl
