#include "core/train/train.h"

#include <fmt/format.h>

#include <utility>

#include "core/finish/finish.h"
#include "core/finish/outside_works.h"
#include "core/store/ranking_files.h"
#include "core/topics/find_topics.h"
#include "core/train/further_weights.h"
#include "core/train/initial_weights.h"
#include "core/train/memory_need.h"
#include "core/train/movement.h"
#include "core/train/schedule.h"
#include "core/train/sentences.h"
#include "core/train/validation.h"

namespace carl {
namespace {

constexpr Start kFreshStart{initial_encoder, initial_table,
                            [](const RunContext& context, const TrainingData& data, StepLoop& loop) {
                              run_fresh_schedule(context, data, WalkPlan(data.model, context.threads), loop);
                            }};
constexpr Start kWarmStart{[](const RunContext&, const TrainingData& data) { return further_encoder(data); },
                           further_table, run_further_schedule};

void adopt_choices(const RunContext& context, const Validation& validation, TrainingData& data) {
  Model& model = data.model;
  for (const auto& [key, value] : validation.choices) {
    set_key(model.config, key, value);
    if (std::ranges::count(model.chosen, key) == 0) model.chosen.push_back(key);
  }
  if (!model.config.text.gru()) {
    data.content.sequences = cut(data.texts, 0);
  } else if (model.vocabulary.size() > 0 && context.backend.gru_needs_fp32(model.config.model.dim)) {
    context.reporter.note(fmt::format(
        "The GRU uses tensor cores only at model.dim=128, so at {} it runs in fp32, which is slower",
        model.config.model.dim));
  }
}

/// All but the scorers.
Model finished_model(const RunContext& context, TrainingData& data, Optimised trained) {
  Model model = std::move(data.model);
  model.encoder = std::move(trained.encoder);
  model.steps = trained.steps;
  model.losses = std::move(trained.losses);
  context.reporter.stage("encoding");
  HostMatrix encoded =
      Encoder::frozen(context.backend, model.encoder).encode_all(data.content, context.progress("encoding"));
  data.content = {};
  require_finite(encoded);
  context.reporter.stage("the finish");
  finish(context, {std::move(encoded), std::move(trained.table)}, model);
  require_finite(model.vectors.all());
  if (data.earlier) report_movement(*std::exchange(data.earlier, {}), model, context.reporter);
  if (!data.outside.type_name.empty()) add_outside_works(std::move(data.outside), model);
  refresh_alias_rows(model);
  context.reporter.stage("the word index");
  model.indexes = index_words(model, data.corpus, context.threads);
  context.reporter.stage("topics");
  place_in_topics(model, context.threads);
  return model;
}

}  // namespace

Model train(const RunContext& context, TrainingData data, const LearnerMaker& make_learner) {
  check_memory(context, data);
  const auto saved_sentences = data.model.pretrained ? add_sentences(context, data) : nullptr;

  Validation validation;
  const auto state = [&](Archive& archive) { validation.archive(archive); };
  const bool restored = context.checkpoints.restore("validation", state);
  if (!restored) validation = validate(context, data);
  const Checkpoints::Part part(context.checkpoints, "validation", state);
  if (!restored && !validation.report.empty()) context.checkpoints.rest("validation");
  adopt_choices(context, validation, data);

  // The model records the cap that it was given, and not the shorter run.
  std::optional<Index>& max_steps = data.model.config.train.max_steps;
  const std::optional<Index> cap = max_steps;
  if (validation.steps > 0) max_steps = validation.steps;
  Optimised trained = optimise(context, data, data.earlier ? kWarmStart : kFreshStart, make_learner);
  max_steps = cap;
  Model model = finished_model(context, data, std::move(trained));
  model.scorers = scorers_of(validation.scorers, model);
  for (const std::string& line : validation.report) context.reporter.note(line);
  return model;
}

}  // namespace carl
