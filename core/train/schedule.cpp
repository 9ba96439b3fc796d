#include "core/train/schedule.h"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <utility>

#include "core/train/sizing.h"
#include "core/train/step_loop.h"

namespace carl {
namespace {

/// The loss is averaged over enough steps to meet each node this many times, and no fewer than kMinWindow.
constexpr Index kVisitsPerWindow = 4;
constexpr Index kMinWindow = 50;
constexpr double kMinLossGain = 0.02;  // of its logarithm
/// The held-out edges are scored this many times in a run that reaches the automatic cap.
constexpr Index kChecks = 25;
/// The score of a few thousand edges wanders by about this much once training has nothing to add. A smaller
/// gain is doubtful, and counts only if it took few steps: at most one for each kGainPerStep.
constexpr double kScoreNoise = 0.001;
constexpr double kGainPerStep = 1e-6;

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

/// The step by which the constant rate must end, for the fall to fit under the cap.
Index latest_turn(Index cap) {
  return cap * 2 / 3;
}

void until_level_loss(const RunContext& context, const Config::Train& settings, const Walks& walks, Index end,
                      StepLoop& loop) {
  const Index window = std::max(
      kMinWindow, kVisitsPerWindow * walks.round_size() / (*settings.walks_per_step * walks.length()));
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
  loop.run(walks, {.end = end, .should_stop = is_level});
}

void until_level_score(const RunContext& context, const TrainingData& data, const Holdout& holdout, Index end,
                       Learner& learner, StepLoop& loop) {
  const Config& config = data.model.config;
  const WalkPlan plan(data.model, context.threads, holdout.edges());
  // Spaced by the size of the network, so that a generous cap does not put off the stop.
  const Index interval = latest_turn(automatic_steps(plan.walks.round_size(), config)) / kChecks;
  Plateau plateau(config.train.patience, std::min(kScoreNoise, kGainPerStep * interval));
  Index next_check = std::min(interval, end);
  double score = 0;
  const Checkpoints::Part part = context.checkpoints.resume("level score", [&](Archive& archive) {
    plateau.archive(archive);
    archive.add("next check", next_check);
    archive.add("score", score);
  });
  const auto is_level = [&](Index steps, double /*loss*/) {
    if (steps < next_check) return false;
    next_check = steps + interval;
    score = holdout.score(context.backend, learner);
    return plateau.reached(score);
  };
  loop.run(plan.walks, {.end = end, .should_stop = is_level});
  context.reporter.note(
      fmt::format("The held-out edges score {:.3f}, and rejoin the network at step {}", score, loop.steps()));
}

/// The rate rises while Adam's moments, which no model keeps, settle. Then it falls linearly to zero.
void train_further(const RunContext& context, TrainingData& data, StepLoop& loop) {
  constexpr double kWarmUp = 0.1;  // of the steps
  constexpr double kTopPace = 2;   // higher rates make up for the few steps
  Model& model = data.model;
  const Index end = data.earlier->steps_to_take;
  const WalkPlan plan(model, context.threads, {}, data.earlier->emphasis);
  loop.expect(end);
  loop.run(plan.walks, {.end = end, .pace = [&](Index step) {
                          return kTopPace * std::min((step + 1) / (kWarmUp * end + 1),
                                                     (end - step) / ((1 - kWarmUp) * end + 1));
                        }});
  loop.report_end();
  for (Index row = 0; row < loop.losses().rows; ++row)
    model.losses.add_row(std::array{model.steps + loop.losses().row(row)[0], loop.losses().row(row)[1]});
  model.steps += loop.steps();
}

}  // namespace

void run_schedule(const RunContext& context, TrainingData& data, const Holdout& holdout, Learner& learner) {
  const Config::Train& settings = data.model.config.train;
  StepLoop loop(context, data, learner);
  if (data.earlier) return train_further(context, data, loop);
  Index end = *settings.max_steps;
  Index turn = latest_turn(end);
  const auto fall = [&](Archive& archive) {
    archive.add("turn", turn);
    archive.add("end", end);
  };
  const bool turned = context.checkpoints.restore("fall", fall);
  const bool scored = !turned && holdout.usable() && turn > 0;
  const bool watches_loss = !turned && settings.stop == StopRule::loss;
  if (scored) until_level_score(context, data, holdout, turn, learner, loop);
  const WalkPlan plan(data.model, context.threads);
  if (watches_loss) until_level_loss(context, settings, plan.walks, turn, loop);
  if ((scored || watches_loss) && loop.steps() < turn) {
    turn = loop.steps();
    end = turn + turn / 2;
  }
  const Checkpoints::Part part(context.checkpoints, "fall", fall);
  loop.expect(end);
  const auto pace = [&](Index step) { return std::min(1.0, static_cast<double>(end - step) / (end - turn)); };
  loop.run(plan.walks, {.end = end, .pace = pace});
  loop.report_end();
  data.model.steps = loop.steps();
  data.model.losses = loop.losses();
}

}  // namespace carl
