#include "core/train/step_loop.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace carl {
namespace {

constexpr double kLongRunSeconds = 60;

std::string duration_text(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

StepLoop::StepLoop(const RunContext& context, const TrainingData& data, Learner& learner)
    : context_(context),
      data_(&data),
      learner_(&learner),
      last_step_(*data.model.config.train.max_steps),
      part_(context.checkpoints.resume(kPart, [this](Archive& state) { archive(state); })) {
  first_step_ = step_;
}

void StepLoop::archive(Archive& archive) {
  archive.add("taken", step_);
  Index last_reading = step_ - unread_;
  archive.add("last reading", last_reading);
  unread_ = step_ - last_reading;
  archive.add("losses", losses_);
  learner_->archive(archive);
}

void StepLoop::expect(Index steps) {
  last_step_ = steps;
  last_step_is_exact_ = true;
}

double StepLoop::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void StepLoop::run(const WalkPlan& plan, const Phase& phase) {
  const int ranks = learner_->ranks();
  const StepSampler sampler(*data_, plan, ranks);
  learner_->prepare(sampler, step_, phase.end);
  if (step_ == first_step_) start_ = std::chrono::steady_clock::now();
  BatchFeed batches(context_, sampler, step_, phase.end, 0, ranks);

  while (step_ < phase.end) {
    batches.feed([&](StepBatch& batch) {
      learner_->step(batch, step_, phase.rate_multiplier ? phase.rate_multiplier(step_) : 1);
      texts_ += ranks * batch.content.size();
    });
    unread_ += ranks;
    step_ = std::min(step_ + ranks, phase.end);
    // No offer follows a phase's last step, as its caller has yet to act on that.
    if ((step_ % kStepsPerReading < ranks || step_ == phase.end) && take_reading(phase)) break;
    context_.checkpoints.offer("training", step_);
  }
  waited_seconds_ += batches.waited_seconds();
}

bool StepLoop::take_reading(const Phase& phase) {
  loss_ = learner_->take_loss() / std::exchange(unread_, 0);
  if (!std::isfinite(loss_)) {
    throw std::runtime_error(fmt::format(
        "the loss is not finite by step {}, so no model is written; lower train.learning_rate", step_));
  }
  losses_.values.insert(losses_.values.end(), {static_cast<float>(step_), static_cast<float>(loss_)});
  ++losses_.rows;
  report_progress();
  return (phase.should_stop && phase.should_stop(step_, loss_)) || step_ == phase.end;
}

void StepLoop::report_progress() {
  const double elapsed = seconds();
  const double left = elapsed / (step_ - first_step_) * (last_step_ - step_);
  const std::string_view bound = last_step_is_exact_ ? "" : "at most ";
  if (!forecast_given_ && elapsed >= 1) {
    forecast_given_ = true;
    if (context_.backend.is_host() && elapsed + left > kLongRunSeconds) {
      const bool gru = data_->model.config.text.gru() && data_->model.vocabulary.size() > 0;
      context_.reporter.note(fmt::format(
          "Training should take {}{} on this CPU.{}", last_step_is_exact_ ? "about " : bound,
          duration_text(elapsed + left),
          gru ? " --set text.encoder=bag leaves out the GRU, and is several times quicker." : ""));
    }
  }
  if (step_ == last_step_) return;
  context_.reporter.progress("training", static_cast<double>(step_) / last_step_,
                             fmt::format("step {}, loss {:.4f}, {:.0f} texts/s, {}{} left", step_, loss_,
                                         texts_ / elapsed, bound, duration_text(left)));
}

void StepLoop::report_end() const {
  context_.reporter.progress("training", 1, fmt::format("step {}, loss {:.4f}", step_, loss_));
  context_.reporter.note(
      fmt::format("Trained {}{} steps in {:.1f} s: loss {:.4f}, {:.0f} texts/s, {:.1f}% of the time waiting "
                  "for the sampler",
                  first_step_ > 0 ? fmt::format("the last {} of ", step_ - first_step_) : "", step_,
                  seconds(), loss_, texts_ / seconds(), 100 * waited_seconds_ / seconds()));
  if (const std::string why = context_.backend.graph_failure(); !why.empty())
    context_.reporter.note(fmt::format(
        "  the steps ran without CUDA graphs, which is slower but gives the same result: {}", why));
}

}  // namespace carl
