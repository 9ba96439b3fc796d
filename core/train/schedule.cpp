#include "core/train/schedule.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "core/train/holdout.h"
#include "core/train/plateau.h"
#include "core/train/step_loop.h"

namespace carl {
namespace {

/// The loss is averaged over enough steps to meet each node this many times, and no fewer than kMinWindow.
constexpr Index kVisitsPerWindow = 4;
constexpr Index kMinWindow = 50;
constexpr double kMinLossGain = 0.03;  // of its logarithm

/// The held-out edges are scored this many times in a run that reaches its cap.
constexpr Index kChecks = 25;

/// A constant rate, until the smoothed loss is level.
void until_level_loss(const Problem& problem, StepLoop& loop) {
  const Config::Train& settings = problem.model.config.train;
  const WalkPlan plan(problem.model);
  const Index window = std::max(kMinWindow, kVisitsPerWindow * plan.walks.round_size() /
                                                (*settings.walks_per_step * plan.walks.length()));
  Plateau plateau(settings.patience, kMinLossGain);
  double sum = 0;
  Index readings = 0;
  loop.run(plan.walks,
           {.end = *settings.max_steps, .should_stop = [&](Index, double loss) {
              sum += loss;
              if (++readings * StepLoop::kStepsPerReading < window) return false;
              return plateau.reached(-std::log(std::exchange(sum, 0) / std::exchange(readings, 0)));
            }});
}

/// The rest of the run on all edges, with the rate constant until `turn` and then falling linearly to zero.
void wind_down(const Problem& problem, Index turn, Index end, StepLoop& loop) {
  loop.expect(end);
  loop.run(WalkPlan(problem.model).walks, {.end = end, .pace = [&](Index step) {
                                             return std::min(1.0,
                                                             static_cast<double>(end - step) / (end - turn));
                                           }});
}

/// A constant rate without the held-out edges, until their score is level or two thirds of the cap are spent.
/// Then half as many steps again, with the edges given back.
void until_level_score(const Workplace& place, const Problem& problem, const Holdout& holdout,
                       Learner& learner, StepLoop& loop) {
  const Config::Train& settings = problem.model.config.train;
  Plateau plateau(settings.patience, 0);
  const Index end = *settings.max_steps * 2 / 3;
  Index next_check = end / kChecks;
  double score = 0;
  loop.run(WalkPlan(problem.model, holdout.edges()).walks,
           {.end = end, .should_stop = [&](Index steps, double) {
              if (steps < next_check) return false;
              next_check = steps + end / kChecks;
              score = holdout.score(place.backend, learner);
              if (std::getenv("CARL_DEBUG")) place.reporter.note(fmt::format("{} {:.4f}", steps, score));
              return plateau.reached(score);
            }});
  place.reporter.note(
      fmt::format("The held-out edges score {:.3f}, and rejoin the network at step {}", score, loop.steps()));
  wind_down(problem, loop.steps(), loop.steps() + (loop.steps() + 1) / 2, loop);
}

}  // namespace

Index run_schedule(const Workplace& place, const Problem& problem, Learner& learner) {
  const Config::Train& settings = problem.model.config.train;
  const Index cap = *settings.max_steps;
  StepLoop loop(place, problem, learner);
  if (settings.stop == StopRule::loss) {
    until_level_loss(problem, loop);
  } else if (const Holdout holdout(problem);
             settings.stop == StopRule::holdout && holdout.usable() && cap > 2 * kChecks) {
    until_level_score(place, problem, holdout, learner, loop);
  } else {
    wind_down(problem, cap * 2 / 3, cap, loop);
  }
  loop.report_end();
  return loop.steps();
}

}  // namespace carl
