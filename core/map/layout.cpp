#include "core/map/layout.h"

#include <cmath>

#include "core/map/repulsion.h"
#include "encoder/spectral.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

constexpr Index kPointsPerPiece = 1024;
constexpr Index kMeasuredPoints = 2000;

/// Attraction starts exaggerated, which gathers whole subjects, and then eases to its true strength.
constexpr int kEarlySteps = 100;
constexpr int kEasingSteps = 100;
constexpr int kSteps = 600;
constexpr float kEarlyExaggeration = 12;

constexpr float kMomentum = 0.8F;
constexpr float kMaxStep = 5;
constexpr float kStartSpread = 0.1F;
constexpr float kJitter = 1e-3F;

struct Spring {
  Point to;
  float weight;
};

/// Each point's springs to its neighbours and from those that name it. Weights sum to 1 for the mean point.
Ragged<Spring> springs_of(const Neighbours& neighbours) {
  const auto by_rank = [](std::size_t rank) { return 1.0F / (rank + 3); };
  std::vector<std::vector<Spring>> lists(neighbours.size());
  for (Point point = 0; point < neighbours.size(); ++point) {
    const std::span<const Neighbour> nearest = neighbours[point];
    float sum = 0;
    for (std::size_t rank = 0; rank < nearest.size(); ++rank) sum += 2 * by_rank(rank);
    for (std::size_t rank = 0; rank < nearest.size(); ++rank) {
      lists[point].push_back({nearest[rank].point, by_rank(rank) / sum});
      lists[nearest[rank].point].push_back({point, by_rank(rank) / sum});
    }
  }
  Ragged<Spring> springs;
  for (const std::vector<Spring>& list : lists) springs.add(list);
  return springs;
}

/// Points in the same place would feel no force between them.
void jitter(std::vector<Position>& positions, RandomKey key) {
  Random random(key);
  for (Position& position : positions)
    position += Position{random.uniform() - 0.5F, random.uniform() - 0.5F} * kJitter;
}

void shrink(std::vector<Position>& positions) {
  double squares = 0;
  for (const Position position : positions) squares += position.squared();
  if (squares == 0) return;
  for (Position& position : positions)
    position = position * (kStartSpread / std::sqrt(squares / positions.size()));
}

/// Descent along one coordinate, with momentum and a gain that grows while the force keeps its direction.
struct Motion {
  float velocity = 0;
  float gain = 1;

  float step(float force) {
    gain = force * velocity > 0 ? gain + 0.2F : std::max(0.8F * gain, 0.01F);
    return velocity = std::clamp(kMomentum * velocity + gain * force, -kMaxStep, kMaxStep);
  }
};

}  // namespace

std::vector<Position> principal_plane(Backend& backend, const HostMatrix& rows) {
  const HostMatrix plane = with_width(backend, rows, 2);
  std::vector<Position> positions(plane.rows);
  for (Index i = 0; i < plane.rows; ++i) positions[i] = {plane.row(i)[0], plane.row(i)[1]};
  return positions;
}

std::vector<Position> lay_out(const RunContext& context, const Neighbours& neighbours,
                              std::vector<Position> start, RandomKey key) {
  std::vector<Position> positions = std::move(start);
  const Index count = std::ssize(positions);
  const Ragged<Spring> springs = springs_of(neighbours);
  std::vector<std::array<Motion, 2>> motions(count);
  std::vector<Position> next(count);
  shrink(positions);
  for (int step = 0; step < kSteps; ++step) {
    if (step <= kEarlySteps + kEasingSteps && step % kEasingSteps == 0) jitter(positions, key.fork(step));
    const float eased = std::clamp(static_cast<float>(step - kEarlySteps) / kEasingSteps, 0.0F, 1.0F);
    const float exaggeration = std::pow(kEarlyExaggeration, 1 - eased);
    const std::vector<Position> pushes = repulsion(positions, context.threads);
    parallel_for(count, kPointsPerPiece, context.threads, [&](Index begin, Index end) {
      for (Index point = begin; point < end; ++point) {
        Position force = pushes[point] * (count / exaggeration);
        float stiffness = 0;
        for (const auto [to, weight] : springs[point]) {
          const Position apart = positions[to] - positions[point];
          force += apart * (weight / (1 + apart.squared()));
          stiffness += weight;
        }
        force = force * (1 / std::max(stiffness, 1.0F));  // or a point that many name would overshoot
        next[point] =
            positions[point] + Position{motions[point][0].step(force.x), motions[point][1].step(force.y)};
      }
    });
    std::swap(positions, next);
    context.reporter.progress("layout", (step + 1.0) / kSteps, "");
  }
  return positions;
}

double kept_neighbours(const Neighbours& neighbours, std::span<const Position> positions, PointRange among) {
  Index kept = 0;
  Index asked = 0;
  for (Point point = among.first; point < among.end(); point += 1 + among.count / kMeasuredPoints) {
    const auto distance = [&](Point other) { return (positions[other] - positions[point]).squared(); };
    std::vector<Point> others;
    for (Point other = among.first; other < among.end(); ++other) {
      if (other != point) others.push_back(other);
    }
    std::ranges::partial_sort(others, others.begin() + kMeasuredNeighbours, {}, distance);
    others.resize(kMeasuredNeighbours);
    for (const Neighbour& neighbour : neighbours[point].first(kMeasuredNeighbours))
      kept += std::ranges::count(others, neighbour.point);
    asked += kMeasuredNeighbours;
  }
  return static_cast<double>(kept) / asked;
}

}  // namespace carl
