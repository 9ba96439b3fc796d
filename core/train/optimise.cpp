#include "core/train/optimise.h"

#include <malloc.h>

#include <cmath>
#include <utility>

#include "core/config/backend_options.h"
#include "core/run/device.h"
#include "core/train/skip_gram_presets.h"

namespace carl {
namespace {

void archive_encoder(Archive& archive, const Model& model, EncoderWeights& encoder) {
  encoder.dim = model.config.model.dim;
  archive.add("words", encoder.words);
  archive.add("gru", encoder.gru);
  encoder.features.resize(model.features.size());
  for (std::size_t set = 0; set < model.features.size(); ++set)
    archive.add("features." + std::to_string(set), encoder.features[set]);
}

Optimised train_with_adam(const RunContext& context, TrainingData& data, const Start& start,
                          const LearnerMaker& make_learner) {
  Model& model = data.model;
  Checkpoints& checkpoints = context.checkpoints;
  const auto initial = [&](Archive& archive) { archive_encoder(archive, model, model.encoder); };
  context.reporter.stage("the word vectors");
  if (!checkpoints.restore("initial encoder", initial)) model.encoder = start.encoder(context, data);
  const Checkpoints::Part part(checkpoints, "initial encoder", initial);
  if (model.vocabulary.size() > 0) checkpoints.rest("the word vectors");
  data.texts = {};
  data.given_words = {};

  context.reporter.stage("the starting table");
  // Before the learner, so that the device never holds two encoders.
  HostMatrix table;
  if (!checkpoints.holds(StepLoop::kPart)) table = start.table(context, data, model.encoder);
  if (data.earlier) data.earlier->trained = {};
  Optimised result{.steps = model.steps, .losses = model.losses};
  if (!model.has_edges()) return {std::move(model.encoder), std::move(table)};

  // Among several ranks, this one takes its steps on its own threads alone.
  const Job* const job = context.job;
  const auto narrow = job != nullptr && context.backend.is_host()
                          ? open_cpu(backend_options(model.config, job->threads))
                          : nullptr;
  const RunContext stepping{narrow ? *narrow : context.backend,
                            job != nullptr ? job->threads : context.threads, context.reporter, checkpoints,
                            job};
  const std::unique_ptr<Learner> learner = make_learner(stepping, data);
  if (!table.empty()) learner->upload_table(std::exchange(table, {}));
  // Adam's moments bring the run to its peak, and the heap still holds what the earlier stages have freed.
  malloc_trim(0);
  context.reporter.stage("training");
  StepLoop loop(stepping, data, *learner);
  start.schedule(stepping, data, loop);
  loop.report_end();
  learner->end_training();
  for (Index row = 0; row < loop.losses().rows; ++row)
    result.losses.add_row(std::array{result.steps + loop.losses().row(row)[0], loop.losses().row(row)[1]});
  result.steps += loop.steps();
  result.encoder = shrunk(model, std::exchange(model.encoder, {}), learner->encoder().download());
  result.table = learner->download_table();
  return result;
}

}  // namespace

std::unique_ptr<Learner> local_learner(const RunContext& context, TrainingData& data) {
  const Model& model = data.model;
  return std::make_unique<Learner>(
      context.backend, model.config, model.encoder,
      Buffer<float>(context.backend, model.types.nodes(), model.config.model.dim));
}

Optimised optimise(const RunContext& context, TrainingData& data, const Start& start,
                   const LearnerMaker& make_learner) {
  Optimised result;
  const auto state = [&](Archive& archive) {
    archive_encoder(archive, data.model, result.encoder);
    archive.add("free", result.table);
    archive.add("steps", result.steps);
    archive.add("losses", result.losses);
  };
  if (context.checkpoints.restore("trained", state)) return result;
  if (data.model.config.uses_skip_gram()) {
    context.reporter.stage("training");
    result = {{data.model.config.model.dim}, train_on_walks(context, data.model)};
  } else {
    result = train_with_adam(context, data, start, make_learner);
  }
  for (const HostMatrix* matrix : {&result.table, &result.encoder.words, &result.encoder.gru})
    require_finite(*matrix);
  const Checkpoints::Part part(context.checkpoints, "trained", state);
  context.checkpoints.rest("training");
  return result;
}

EncoderWeights shrunk(const Model& model, const EncoderWeights& start, EncoderWeights trained) {
  const auto move_back = [share = static_cast<float>(model.config.finish.text_blend)](const HostMatrix& to,
                                                                                      HostMatrix& matrix) {
    for (std::size_t i = 0; i < matrix.values.size(); ++i)
      matrix.values[i] += share * (to.values[i] - matrix.values[i]);
  };
  move_back(start.words, trained.words);
  move_back(start.gru, trained.gru);
  if (model.pretrained) move_back(start.features.back(), trained.features.back());
  return trained;
}

void require_finite(const HostMatrix& matrix) {
  constexpr float kLargest = 1e15F;  // beyond it, the squared length of a row could overflow
  int all_fit = 1;                   // with no early exit, the loop is vectorised
  for (const float value : matrix.values) all_fit &= std::abs(value) < kLargest ? 1 : 0;
  if (all_fit == 1) return;
  throw std::runtime_error(
      "training diverged and the vectors are not finite, so no model is written; lower train.learning_rate");
}

}  // namespace carl
