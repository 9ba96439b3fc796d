#include "core/train/sentences.h"

#include <fmt/format.h>

#include "core/model/node_content.h"
#include "core/pretrained/sentence_model.h"

namespace carl {
namespace {

constexpr const char* kSentenceStage = "the pretrained encoder";

Index texts_to_encode(const Model& model) {
  Index count = 0;
  for (const TypeId type : model.text_types)
    count += model.types.count(type) - model.nodes[type].sentence_vectors.rows();
  return count;
}

/// Goes on from the rows that each type has.
void encode_sentences(const RunContext& context, Model& model) {
  const Index step = SentenceEncoder::texts_per_step(context.backend, context.threads);
  Index all = 0;
  for (const TypeId type : model.text_types) all += model.types.count(type);
  Index done = all - texts_to_encode(model);
  if (done == all) return;
  SentenceEncoder encoder(context.backend, context.threads,
                          read_sentence_model(*model.pretrained, model.config.text.pretrained));
  const ReservedScratch scratch = encoder.reserve(all - done);
  for (const TypeId type : model.text_types) {
    const std::span<const std::string> texts = model.nodes[type].texts;
    HostMatrix& vectors = model.nodes[type].sentence_vectors.own();
    vectors.values.reserve(texts.size() * encoder.dim());
    while (vectors.rows < std::ssize(texts)) {
      context.reporter.progress(kSentenceStage, static_cast<double>(done) / all,
                                fmt::format("{} of {} texts", done, all));
      const HostMatrix part =
          encoder.encode(texts.subspan(vectors.rows, std::min(step, std::ssize(texts) - vectors.rows)));
      for (Index row = 0; row < part.rows; ++row) vectors.add_row(part.row(row));
      context.checkpoints.offer(kSentenceStage, done += part.rows);
    }
  }
  context.reporter.progress(kSentenceStage, 1, "");
  context.checkpoints.rest(kSentenceStage);
}

FeatureScaling scaling_of_sentences(const HostMatrix& vectors) {
  FeatureScaling scaling = fit_scaling(FeatureScaling::kSentences, vectors);
  // A short input learns slowly. At full length the projection fits the training texts, and finds authors
  // worse.
  constexpr float kLength = 0.1F;
  for (float& scale : scaling.scale) scale *= kLength;
  return scaling;
}

}  // namespace

Index sentence_bytes(const RunContext& context, const Model& model) {
  const Index texts = model.pretrained ? texts_to_encode(model) : 0;
  if (texts == 0) return 0;
  return SentenceEncoder::reserved_bytes(context.backend, context.threads,
                                         read_sentence_model(*model.pretrained, model.config.text.pretrained),
                                         texts);
}

std::unique_ptr<Checkpoints::Part> add_sentences(const RunContext& context, TrainingData& data) {
  Model& model = data.model;
  const auto state = [&model](Archive& archive) {
    for (const TypeId type : model.text_types)
      archive.add(model.types.name(type), model.nodes[type].sentence_vectors.own());
  };
  context.reporter.stage("the pretrained encoder");
  context.checkpoints.restore("sentences", state);
  auto part = std::make_unique<Checkpoints::Part>(context.checkpoints, "sentences", state);
  encode_sentences(context, model);

  Features features = sentence_features(model.types, [&](TypeId type) -> const HostMatrix& {
    return model.nodes[type].sentence_vectors.all();
  });
  apply_scaling(model.features.emplace_back(data.earlier ? data.earlier->sentence_scaling
                                                         : scaling_of_sentences(features.values)),
                features.values);
  data.content.features.emplace_back(std::move(features));
  return part;
}

}  // namespace carl
