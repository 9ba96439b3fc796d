#include "core/train/schedule.h"

#include <cmath>
#include <limits>
#include <utility>

#include "core/train/walk_plan.h"

namespace carl {
namespace {

/// The loss is averaged over enough steps to meet each node this many times, and no fewer than kMinWindow.
constexpr Index kVisitsPerWindow = 4;
constexpr Index kMinWindow = 50;
constexpr double kMinLossGain = 0.02;  // of its logarithm

/// Tells when a score, of which higher is better, has stopped rising.
class Plateau {
 public:
  Plateau(Index patience, double min_gain) : patience_(patience), min_gain_(min_gain) {}

  /// True once `patience` scores in a row have failed to beat, by more than `min_gain`, the last that did.
  bool reached(double score) {
    if (score > best_ + min_gain_) {
      best_ = score;
      failures_ = 0;
      return false;
    }
    return ++failures_ >= patience_;
  }

  void archive(Archive& archive) {
    archive.add("best", best_);
    archive.add("failures", failures_);
  }

 private:
  Index patience_;
  double min_gain_;
  double best_ = -std::numeric_limits<double>::infinity();
  Index failures_ = 0;
};

void until_level_loss(const RunContext& context, const Config::Train& settings, const WalkPlan& plan,
                      Index end, StepLoop& loop) {
  const Index window = std::max(kMinWindow, kVisitsPerWindow * plan.walks.round_size() /
                                                (*settings.walks_per_step * plan.walks.length()));
  Plateau plateau(settings.patience, kMinLossGain);
  double sum = 0;
  Index readings = 0;
  const Checkpoints::Part part = context.checkpoints.resume("level loss", [&](Archive& archive) {
    plateau.archive(archive);
    archive.add("sum", sum);
    archive.add("readings", readings);
  });
  const auto is_level = [&](Index /*steps*/, double loss) {
    sum += loss;
    if (++readings * loop.steps_per_reading() < window) return false;
    return plateau.reached(-std::log(std::exchange(sum, 0) / std::exchange(readings, 0)));
  };
  loop.run(plan, {.end = end, .should_stop = is_level});
}

}  // namespace

void run_fresh_schedule(const RunContext& context, const TrainingData& data, const WalkPlan& plan,
                        StepLoop& loop, const std::function<bool(Index)>& give_up) {
  const Config::Train& settings = data.model.config.train;
  Index end = *settings.max_steps;
  Index turn = latest_turn(end);
  const auto fall = [&](Archive& archive) {
    archive.add("turn", turn);
    archive.add("end", end);
  };
  if (!context.checkpoints.restore("fall", fall) && settings.stop == StopRule::loss) {
    until_level_loss(context, settings, plan, turn, loop);
    if (loop.steps() < turn) {
      turn = loop.steps();
      end = turn + turn / 2;
    }
  }
  const Checkpoints::Part part(context.checkpoints, "fall", fall);
  loop.expect(end);
  const auto multiplier = [&](Index step) {
    return std::min(1.0, static_cast<double>(end - step) / (end - turn));
  };
  const auto should_stop = [&](Index steps, double /*loss*/) {
    return give_up && steps <= turn && give_up(steps);
  };
  loop.run(plan, {end, multiplier, should_stop});
}

/// The rate rises while Adam's moments, which no model keeps, settle. Then it falls linearly to zero.
void run_further_schedule(const RunContext& context, const TrainingData& data, StepLoop& loop) {
  constexpr double kWarmUp = 0.1;       // of the steps
  constexpr double kTopMultiplier = 2;  // higher rates make up for the few steps
  const Index end = data.earlier->steps_to_take;
  const WalkPlan plan(data.model, context.threads, data.earlier->emphasis);
  const auto multiplier = [&](Index step) {
    return kTopMultiplier *
           std::min((step + 1) / (kWarmUp * end + 1), (end - step) / ((1 - kWarmUp) * end + 1));
  };
  loop.expect(end);
  loop.run(plan, {end, multiplier});
}

}  // namespace carl
