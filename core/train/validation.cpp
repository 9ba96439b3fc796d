#include "core/train/validation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <malloc.h>

#include <cmath>
#include <numbers>

#include "core/store/ranking_files.h"
#include "core/train/choices.h"
#include "core/train/proxy.h"
#include "core/train/ranking_fit.h"
#include "core/train/schedule.h"

namespace carl {
namespace {

/// A trial takes this share of the steps.
constexpr double kTrialShare = 0.1;
constexpr Index kFewestTrialSteps = 100;
/// The GRU's steps cost ten times as much, so its trial has the fewest, and makes up for that by its rate.
/// The words get the same rate, or the GRU would win merely by learning sooner.
constexpr double kEncoderTrialRate = 0.005;
/// A trial must gain this share of the score, and so many standard errors.
constexpr double kLeastTrialGain = 0.02;
constexpr double kTrialErrors = 2;
/// A step of the finish must gain this share of the score, and one standard error.
constexpr double kLeastGainOfFinish = 0.01;
/// Training goes on while the root of 2 times the steps gains this share of the score.
constexpr double kLeastGainOfSteps = 0.005;
constexpr double kCheapSteps = 10'000;
constexpr int kChecks = 4;

class Chooser {
 public:
  Chooser(const RunContext& context, const TrainingData& data)
      : context_(context), data_(data), open_(open_choices(data.model)) {
    for (const OpenChoice& choice : open_) values_[choice.key] = choice.unmeasured();
  }

  /// Leaves the proxy trained, with the chosen settings.
  void choose(Proxy& proxy, bool chooses_steps) {
    const Config::Train& settings = data_.model.config.train;
    for (const auto& [key, value] : values_) proxy.set(key, value);
    const double share = proxy.share_of_steps(data_);
    measured_ = (!open_.empty() || chooses_steps) && proxy.can_be_scored();
    Index cap = data_.earlier ? proxy.automatic_steps()
                              : std::max<Index>(std::llround(share * *settings.max_steps), 1);
    // No checkpoint covers the proxy, so only rising scores take it past the automatic cap.
    if (!measured_ || !chooses_steps) cap = std::min(cap, proxy.automatic_steps());
    if (!measured_) return proxy.train(cap);

    for (const OpenChoice& choice : open_) adopt(proxy, choice.key, choice.rule);
    if (settings.effort >= 1) run_trials(proxy, cap);
    if (!chooses_steps) {
      proxy.train(cap);
    } else if (const Index steps = train_until_level(proxy, cap); steps < cap) {
      steps_ = std::max<Index>(std::llround(steps / share), 1);
    }
    choose_finish(proxy);
  }

  [[nodiscard]] const std::map<std::string, std::string>& values() const { return values_; }
  [[nodiscard]] Index steps() const { return steps_; }
  [[nodiscard]] bool measured() const { return measured_; }
  [[nodiscard]] bool still_rising() const { return still_rising_; }

 private:
  void progress(double share, const std::string& detail) const {
    context_.reporter.progress("validation", share, detail);
  }

  void adopt(Proxy& proxy, const std::string& key, const std::string& value) {
    proxy.set(key, values_[key] = value);
  }

  /// `standing` holds the scores of the values so far after as many steps, or is empty.
  void run_trial(Proxy& proxy, const OpenChoice& choice, Index steps, ListScores& standing) {
    const auto try_out = [&](const std::string& value) {
      progress(0, fmt::format("trying {}={}", choice.key, value));
      proxy.set(choice.key, value);
      proxy.train(steps);
      return proxy.scores();
    };
    for (const std::string& value : choice.others) {
      if (standing.empty()) standing = try_out(values_[choice.key]);
      const ListScores scores = try_out(value);
      const Gain gain(standing, scores);
      const bool wins = gain.mean > std::max(kLeastTrialGain, kTrialErrors * gain.error);
      if (wins) standing = scores;
      adopt(proxy, choice.key, wins ? value : values_[choice.key]);
    }
  }

  void run_encoder_trial(Proxy& proxy, const OpenChoice& choice, Index cap) {
    const auto set_rates = [&](double least) {
      const Config::Train& given = data_.model.config.train;
      proxy.set("train.encoder_rate", fmt::to_string(std::max<double>(*given.encoder_rate, least)));
      proxy.set("train.word_rate", fmt::to_string(std::max<double>(given.word_rate, least)));
    };
    ListScores standing;
    set_rates(kEncoderTrialRate);
    run_trial(proxy, choice, std::min(kFewestTrialSteps, cap), standing);
    set_rates(0);
  }

  void run_trials(Proxy& proxy, Index cap) {
    const Index share = std::llround(kTrialShare * std::min(cap, proxy.automatic_steps()));
    const Index steps = std::min(std::max(share, kFewestTrialSteps), cap);
    ListScores standing;
    for (const OpenChoice& choice : open_) {
      if (choice.key == "text.encoder") {
        run_encoder_trial(proxy, choice, cap);
      } else if (choice.method == OpenChoice::Method::trial) {
        run_trial(proxy, choice, steps, standing);
      }
    }
  }

  /// Returns the steps that the proxy has been trained with.
  Index train_until_level(Proxy& proxy, Index cap) {
    // The checks are spaced by the size of the network, so that a generous cap does not put off the stop.
    double next_check =
        latest_turn(std::min(cap, proxy.automatic_steps())) / std::pow(std::numbers::sqrt2, kChecks);
    // A gain that noise may hide is worth following where the steps are few.
    const double benefit_of_doubt = std::min(1.0, kCheapSteps / *data_.model.config.train.max_steps);
    ListScores best;
    Index best_steps = 0;
    Index failures = 0;
    const auto is_level = [&] { return failures >= data_.model.config.train.patience; };
    proxy.train(cap, [&](Index steps) {
      progress(static_cast<double>(steps) / cap, fmt::format("step {}", steps));
      if (steps < next_check) return false;
      next_check = std::max<double>(next_check * std::numbers::sqrt2, steps + 1);
      const ListScores scores = proxy.scores();
      const Gain gain(best.empty() ? scores : best, scores);
      still_rising_ = gain.mean > std::max(kLeastGainOfSteps, gain.error);
      failures =
          best.empty() || gain.mean + benefit_of_doubt * gain.error > kLeastGainOfSteps ? 0 : failures + 1;
      if (failures == 0) best_steps = steps;
      if (gain.mean >= 0) best = scores;
      return is_level();
    });
    // The best may lie anywhere up to the next check, and the falling rate follows it.
    const Index steps =
        is_level() ? std::min<Index>(cap, std::llround(1.5 * std::numbers::sqrt2 * best_steps)) : cap;
    if (is_level()) proxy.train(steps);
    return steps;
  }

  void choose_finish(Proxy& proxy) {
    progress(1, "choosing the finish");
    ListScores best = proxy.scores();
    double spent = 0;  // by smoothing, as a share of the best score
    for (const OpenChoice& choice : open_) {
      if (choice.method == OpenChoice::Method::trial) continue;
      const bool smooths = choice.method == OpenChoice::Method::smoothing;
      for (const std::string& value : choice.others) {
        proxy.set(choice.key, value);
        const ListScores scores = proxy.scores();
        const Gain gain(best, scores);
        const bool wins = smooths ? -gain.mean < std::max(choice.affordable_loss, spent)
                                  : gain.mean > std::max(kLeastGainOfFinish, gain.error);
        adopt(proxy, choice.key, wins ? value : values_[choice.key]);
        if (wins) spent = -gain.mean;
        if (wins && gain.mean > 0) best = scores;
        if (smooths && !wins) break;
      }
    }
  }

  RunContext context_;
  const TrainingData& data_;
  std::vector<OpenChoice> open_;
  std::map<std::string, std::string> values_;
  Index steps_ = 0;
  bool measured_ = false;
  bool still_rising_ = false;
};

/// The settings, over as many lines as they need.
void list_settings(const std::string& heading, const Chooser& chooser, std::vector<std::string>& lines) {
  constexpr std::size_t kWidth = 100;
  if (chooser.values().empty()) return;
  lines.insert(lines.end(), {heading, " "});
  for (const auto& [key, value] : chooser.values()) {
    const std::string entry = fmt::format(" {}={}", key, value);
    if (lines.back().size() + entry.size() > kWidth) lines.emplace_back(" ");
    lines.back() += entry;
  }
}

std::string what_to_try(const Model& model, const Chooser& chooser) {
  const Config& config = model.config;
  if (chooser.still_rising() && config.train.epochs == 0)
    return fmt::format(
        "The lists were still improving when training reached its cap, so try --set train.max_steps={}",
        2 * *config.train.max_steps);
  if (!model.text_types.empty() && !model.pretrained)
    return "To find texts by their meaning too, try --encoder sentence-transformers/all-MiniLM-L6-v2";
  if (config.reads_text() && !model.has_any_content())
    return "If the nodes have texts, give them too; they help most where a node has few edges";
  return model.has_edges() ? "To score the model on data that it has not seen, try carl_eval"
                           : "If the texts have links, such as authors or citations, give them too";
}

}  // namespace

void Validation::archive(Archive& archive) {
  std::string text =
      json_text({{"choices", choices}, {"steps", steps}, {"scorers", scorers}, {"report", report}});
  archive.add("json", text);
  if (!archive.restores()) return;
  const Json json = Json::parse(text);
  json.at("choices").get_to(choices);
  json.at("steps").get_to(steps);
  json.at("report").get_to(report);
  scorers = json.at("scorers");
}

Validation validate(const RunContext& context, const TrainingData& data) {
  const Model& model = data.model;
  const Config& config = model.config;
  Validation result;
  if (data.earlier) result.scorers = data.earlier->scorers;
  const bool fits = config.ranking.weights == RankingWeights::fitted && result.scorers.empty();
  // A run that has taken steps already keeps the length that it has.
  const bool is_under_way =
      context.checkpoints.holds(StepLoop::kPart) || context.checkpoints.holds("trained");
  const bool chooses_steps =
      config.train.stop == StopRule::holdout && !config.uses_skip_gram() && !data.earlier && !is_under_way;
  if (!fits && !chooses_steps && config.undecided.empty()) return result;

  context.reporter.stage("validation");
  Chooser chooser(context, data);
  std::unique_ptr<Proxy> proxy = Proxy::of(context, data);
  if (proxy) chooser.choose(*proxy, chooses_steps);
  result.choices.assign(chooser.values().begin(), chooser.values().end());
  std::string held_out = "edges that were held out at random";
  if (!model.has_edges()) {
    held_out = "names that were held out";
  } else if (proxy && proxy->start()) {
    held_out = fmt::format("the data from {} on", time_text(*proxy->start()));
  }
  list_settings(chooser.measured() ? fmt::format("Chosen by validation on {}:", held_out)
                                   : "Chosen by rule, as there are too few edges to validate on:",
                chooser, result.report);
  result.steps = chooser.steps();
  if (result.steps > 0)
    result.report.push_back(
        fmt::format("The lists stopped improving, so training took {} of at most {} steps", result.steps,
                    *config.train.max_steps));

  if (fits) {
    context.reporter.stage("the ranking");
    malloc_trim(0);  // the trials' batches have left holes in the heap
    FittedRanking ranking;
    if (proxy) {
      const Model finished = std::move(*proxy).whole();
      ranking = fit_ranking(context, finished, proxy->validation());
      result.scorers = json_of(ranking.scorers, finished);
    }
    result.report.push_back(
        ranking.scorers.empty()
            ? "There are too few queries to fit the ranking on, so searches use built-in weights"
            : fmt::format("How well searches predict {}, by nDCG@10:", held_out));
    result.report.insert(result.report.end(), ranking.table.begin(), ranking.table.end());
  }
  if (!data.earlier) result.report.push_back(what_to_try(model, chooser));
  return result;
}

}  // namespace carl
