#include "core/train/train.h"

#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/format.h>
#include "core/config/backend_options.h"
#include "core/finish/finish.h"
#include "core/finish/outside_works.h"
#include "core/model/node_content.h"
#include "core/train/baselines.h"
#include "core/train/further.h"
#include "core/train/initial_weights.h"
#include "core/train/memory_need.h"
#include "core/train/ranking_fit.h"
#include "core/train/schedule.h"
#include "core/train/sentences.h"
#include "core/train/split_learner.h"
#include "core/train/step_loop.h"

namespace carl {
namespace {

/// The last update comes after the last reading of the loss, and skip-gram takes no readings.
void require_finite(const HostMatrix& matrix) {
  constexpr float kLargest = 1e15F;  // beyond it, the squared length of a row could overflow
  if (std::ranges::all_of(matrix.values, [](float value) { return std::abs(value) < kLargest; })) return;
  throw std::runtime_error(
      "training diverged and the vectors are not finite, so no model is written; lower train.learning_rate");
}

void move_toward(const HostMatrix& target, double share, HostMatrix& matrix) {
  for (std::size_t i = 0; i < matrix.values.size(); ++i) {
    matrix.values[i] += static_cast<float>(share) * (target.values[i] - matrix.values[i]);
  }
}

void archive_encoder(Archive& archive, Model& model) {
  archive.add("words", model.encoder.words);
  archive.add("gru", model.encoder.gru);
  model.encoder.features.resize(model.features.size());
  for (std::size_t set = 0; set < model.features.size(); ++set)
    archive.add("features." + std::to_string(set), model.encoder.features[set]);
}

/// Returns the free vectors. The optimiser's state is gone before the finish needs its own memory.
HostMatrix train_with_adam(const RunContext& context, TrainingData& data) {
  Model& model = data.model;
  Checkpoints& checkpoints = context.checkpoints;
  const auto initial = [&](Archive& archive) { archive_encoder(archive, model); };
  context.reporter.stage("the word vectors");
  if (!checkpoints.restore("initial encoder", initial)) model.encoder = initial_encoder(context, data);
  const Checkpoints::Part part(checkpoints, "initial encoder", initial);
  if (model.vocabulary.size() > 0) checkpoints.rest("the word vectors");
  data.texts = {};
  data.given_words = {};
  context.reporter.stage("the starting table");
  const Holdout holdout(data);
  // Before the learner, so that the device never holds two encoders.
  HostMatrix table;
  if (!checkpoints.holds(StepLoop::kPart))
    table = initial_table(context, data, model.encoder, holdout.edges());
  if (data.earlier) data.earlier->trained = {};
  // Among several ranks, this one takes its steps on its own threads alone.
  const Job* const job = context.job;
  const auto narrow = job != nullptr && context.backend.is_host()
                          ? open_cpu(backend_options(model.config, job->threads))
                          : nullptr;
  const RunContext stepping{narrow ? *narrow : context.backend,
                            job != nullptr ? job->threads : context.threads, context.reporter, checkpoints,
                            job};
  const std::unique_ptr<Learner> learner =
      job != nullptr ? lead_training(stepping, data)
                     : std::make_unique<Learner>(
                           context.backend, model.config, model.encoder,
                           Buffer<float>(context.backend, model.types.nodes(), model.config.model.dim));
  if (!table.empty()) learner->upload_table(std::exchange(table, {}));
  context.reporter.stage("training");
  run_schedule(stepping, data, holdout, *learner);
  const EncoderWeights start = std::exchange(model.encoder, learner->encoder().download());
  // Part of what the text encoder learned holds for the training texts alone.
  move_toward(start.words, model.config.finish.text_blend, model.encoder.words);
  move_toward(start.gru, model.config.finish.text_blend, model.encoder.gru);
  if (model.pretrained)
    move_toward(start.features.back(), model.config.finish.text_blend, model.encoder.features.back());
  return learner->download_table();
}

/// Sets the model's encoder, steps and losses too.
HostMatrix train_free_vectors(const RunContext& context, TrainingData& data) {
  Model& model = data.model;
  HostMatrix free;
  const auto result = [&](Archive& archive) {
    archive_encoder(archive, model);
    archive.add("free", free);
    archive.add("steps", model.steps);
    archive.add("losses", model.losses);
  };
  if (context.checkpoints.restore("trained", result)) return free;
  if (model.config.uses_skip_gram()) context.reporter.stage("training");
  free = model.config.uses_skip_gram() ? train_on_walks(context, model) : train_with_adam(context, data);
  for (const HostMatrix* matrix : {&free, &model.encoder.words, &model.encoder.gru}) require_finite(*matrix);
  const Checkpoints::Part part(context.checkpoints, "trained", result);
  context.checkpoints.rest("training");
  return free;
}

void index_words(const Corpus& corpus, int threads, Model& model) {
  model.indexes.resize(model.types.size());
  for (const TypeId type : model.text_types) {
    std::vector<NodeId> nodes(model.types.count(type));
    std::iota(nodes.begin(), nodes.end(), model.types.first(type));
    model.indexes[type] = {WordIndex::of(model.nodes[type].names, threads),
                           WordIndex::of(corpus, nodes, threads)};
  }
}

/// Everything but the scorers. It takes the model from the data, and leaves the corpus.
Model train_vectors(const RunContext& context, TrainingData& data) {
  check_memory(context, data);
  Model& model = data.model;

  model.encoder.dim = model.config.model.dim;
  if (model.config.text.gru() && model.vocabulary.size() > 0 &&
      context.backend.gru_needs_fp32(model.encoder.dim)) {
    context.reporter.note(fmt::format(
        "The GRU uses tensor cores only at model.dim=128, so at {} it runs in fp32, which is slower",
        model.encoder.dim));
  }

  const auto saved_sentences = model.pretrained ? add_sentences(context, data) : nullptr;
  TrainedVectors parts;
  parts.free = train_free_vectors(context, data);
  context.reporter.stage("encoding");
  parts.encoded =
      Encoder(context.backend, model.encoder).encode_all(data.content, context.progress("encoding"));
  data.content = {};
  require_finite(parts.encoded);
  context.reporter.stage("the finish");
  finish(context, std::move(parts), model);
  require_finite(model.vectors);
  if (data.earlier) report_movement(*std::exchange(data.earlier, {}), model, context.reporter);
  if (!data.outside.type_name.empty()) add_outside_works(std::move(data.outside), model);
  context.reporter.stage("the word index");
  index_words(data.corpus, context.threads, model);
  return std::move(model);
}

/// A quick likeness of the model, which knows only the rehearsal's past. None if that is too small to
/// train on.
std::optional<Model> train_stand_in(const RunContext& context, const Model& model, Network past) {
  constexpr double kEffort = 0.12;  // of the model's own steps, for each node
  constexpr double kHaste = 2.5;    // higher rates make up for some of the missing steps
  Config config = model.config;
  const double share = static_cast<double>(past.types.nodes()) / model.types.nodes();
  config.train.max_steps = std::max<Index>(std::llround(kEffort * share * model.steps), 1);
  // No more walks than it takes, as they are counted first.
  config.walks.per_node =
      std::min(config.walks.per_node, 2 + 2 * *config.train.max_steps * *config.train.walks_per_step /
                                              std::max<Index>(past.types.nodes(), 1));
  config.train.stop = StopRule::never;
  config.train.learning_rate *= kHaste;
  config.train.word_rate *= kHaste;
  if (config.text.gru()) config.text.encoder = TextEncoder::bag;
  config.words.file.clear();
  config.text.pretrained.clear();  // it takes the model's own
  Reporter quiet;
  OutsideWorks outside = std::exchange(past.outside, {});
  TrainingData data;
  try {
    data = make_training_data(config, std::move(past), quiet, context.threads);
  } catch (const NoWalks&) {
    return {};
  } catch (const NoFeatures&) {
    return {};
  }
  if (!data.model.text_types.empty()) data.model.pretrained = model.pretrained;
  data.outside = std::move(outside);  // even with no works, so that the types are the model's
  return train_vectors({context.backend, context.threads, quiet}, data);
}

Scorers fit_scorers(const RunContext& context, const Model& model, const Corpus& corpus) {
  context.reporter.stage("the ranking");
  Rehearsal rehearsal = make_rehearsal(model, corpus);
  context.reporter.note(
      rehearsal.start
          ? fmt::format(
                "Ranking: questions on the data from {} on, for vectors and a graph that have not seen it",
                time_text(*rehearsal.start))
          : "Ranking: questions on a held-out part, for vectors and a graph that have not seen it");
  const std::optional<Model> past = train_stand_in(context, model, std::move(rehearsal.past));
  Scorers scorers = past ? fit_ranking(context, *past, rehearsal.later) : Scorers();
  if (scorers.empty())
    context.reporter.note("  there are too few questions, so searches use built-in weights");
  return scorers;
}

}  // namespace

RankingFailed::RankingFailed(const std::string& cause, Model trained)
    : std::runtime_error("the ranking could not be fitted: " + cause),
      model(std::make_shared<Model>(std::move(trained))) {}

Model train(const RunContext& context, TrainingData data) {
  Model model = train_vectors(context, data);
  if (model.config.ranking.weights != RankingWeights::fitted) return model;
  try {
    model.scorers = fit_scorers(context, model, data.corpus);
  } catch (const std::runtime_error& error) {
    throw RankingFailed(error.what(), std::move(model));
  } catch (const std::bad_alloc&) {
    throw RankingFailed("the memory ran out", std::move(model));
  }
  return model;
}

}  // namespace carl
