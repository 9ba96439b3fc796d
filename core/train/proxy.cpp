#include "core/train/proxy.h"

#include <utility>

#include "core/finish/finish.h"
#include "core/finish/outside_works.h"
#include "core/model/node_content.h"
#include "core/run/device.h"
#include "core/train/initial_weights.h"
#include "core/train/schedule.h"
#include "core/train/sentences.h"
#include "core/train/skip_gram_presets.h"

namespace carl {

std::unique_ptr<Proxy> Proxy::of(const RunContext& context, const TrainingData& whole) {
  const Model& model = whole.model;
  ValidationSplit split = validation_split(model, whole.corpus, whole.outside);
  Config config = model.config;
  config.train.stop = StopRule::never;
  config.train.epochs = 0;
  // It takes these from the model.
  config.text.pretrained.clear();
  config.words.file.clear();
  OutsideWorks outside = std::exchange(split.train.outside, {});
  Reporter quiet;
  TrainingData data;
  try {
    data = make_training_data(config, std::move(split.train), quiet, context.threads);
  } catch (const NoWalks&) {
    return nullptr;
  } catch (const NoFeatures&) {
    return nullptr;
  }
  if (data.model.has_edges() != model.has_edges()) return nullptr;
  if (!data.model.text_types.empty()) data.model.pretrained = model.pretrained;
  if (!whole.given_words.found.empty())
    data.given_words = renumbered(whole.given_words, model.vocabulary, data.model.vocabulary);
  if (std::ranges::count(data.given_words.found, true) > 0)
    data.model.config.words.file = model.config.words.file;
  data.outside = std::move(outside);  // even with no works, so that the types are the model's
  return std::make_unique<Proxy>(context, std::move(data), std::move(split));
}

Proxy::Proxy(const RunContext& context, TrainingData data, ValidationSplit split)
    : cpu_(open_cpu({context.threads})),
      stepping_{context.backend, context.threads, quiet_},
      on_cpu_{*cpu_, context.threads, quiet_},
      data_(std::move(data)),
      validation_(std::move(split.validation)),
      start_(split.start) {
  Model& model = data_.model;
  if (model.pretrained) (void)add_sentences(stepping_, data_);
  initial_encoder_ = initial_encoder(stepping_, data_);
  initial_table_ = initial_table(stepping_, data_, initial_encoder_);
  trained_ = {initial_encoder_, initial_table_};
  model.indexes = index_words(model, data_.corpus, context.threads);
}

void Proxy::set(const std::string& key, const std::string& value) {
  set_key(data_.model.config, key, value);
}

void Proxy::train(Index steps, const std::function<bool(Index)>& give_up) {
  Model& model = data_.model;
  Config& config = model.config;
  config.train.max_steps = steps;
  encoded_blend_.reset();
  if (config.uses_skip_gram()) {
    trained_.table = train_on_walks(stepping_, model);
    return;
  }
  data_.content.sequences = cut(data_.texts, config.text.gru() ? config.text.max_tokens : 0);
  model.encoder = initial_encoder_;
  if (!config.text.gru()) model.encoder.gru = {};
  trained_.encoder = model.encoder;
  if (!model.has_edges()) return;

  const std::unique_ptr<Learner> learner = local_learner(stepping_, data_);
  learner->upload_table(initial_table_);
  learner_ = learner.get();
  StepLoop loop(stepping_, data_, *learner);
  if (!plan_) plan_.emplace(model, stepping_.threads);
  run_fresh_schedule(stepping_, data_, *plan_, loop, give_up);
  learner_ = nullptr;
  trained_ = {learner->encoder().download(), learner->download_table()};
  require_finite(trained_.table);
  encoded_blend_.reset();
}

void Proxy::encode() {
  Model& model = data_.model;
  if (learner_ != nullptr) {
    trained_ = {learner_->encoder().download(), learner_->download_table()};
    encoded_blend_.reset();
  }
  if (std::exchange(encoded_blend_, model.config.finish.text_blend) == model.config.finish.text_blend) return;
  model.encoder = shrunk(model, initial_encoder_, trained_.encoder);
  encoded_ = Encoder::frozen(*cpu_, model.encoder).encode_all(data_.content);
}

bool Proxy::can_be_scored() {
  if (!data_.model.has_edges()) return false;
  if (measure_) return !measure_->empty();
  encode();
  finish_all_but_hubs(on_cpu_, {encoded_.copy(on_cpu_.threads), trained_.table.copy(on_cpu_.threads)},
                      data_.model);
  if (data_.outside.type_name.empty()) return !measure_.emplace(on_cpu_, data_.model, validation_).empty();
  Network inside = validation_;
  inside.set_outside_works_apart();
  inside.outside.keep_cited(1);
  return !measure_.emplace(on_cpu_, data_.model, inside).empty();
}

ListScores Proxy::scores() {
  encode();
  finish_all_but_hubs(on_cpu_, {encoded_.copy(on_cpu_.threads), trained_.table.copy(on_cpu_.threads)},
                      data_.model);
  return measure_.value().scores();
}

Model Proxy::whole() && {
  encode();
  measure_.reset();
  plan_.reset();
  Model model = std::move(data_.model);
  finish(on_cpu_, {std::move(encoded_), std::move(trained_.table)}, model);
  if (!data_.outside.type_name.empty()) add_outside_works(std::move(data_.outside), model);
  model.indexes.resize(model.types.size());
  return model;
}

}  // namespace carl
