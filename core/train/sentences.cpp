#include "core/train/sentences.h"

#include <fmt/format.h>

#include "core/model/node_content.h"
#include "core/pretrained/sentence_model.h"

namespace carl {
namespace {

constexpr const char* kSentenceStage = "the pretrained encoder";

/// Goes on from the rows that each type has.
void encode_sentences(const RunContext& context, Model& model) {
  const Index step = context.backend.is_host() ? Index{64} * context.threads : 4096;
  Index done = 0;
  Index all = 0;
  for (const TypeId type : model.text_types) {
    done += model.nodes[type].sentence_vectors.rows;
    all += model.types.count(type);
  }
  if (done == all) return;
  SentenceEncoder encoder(context.backend, context.threads,
                          read_sentence_model(*model.pretrained, model.config.text.pretrained));
  for (const TypeId type : model.text_types) {
    const std::span<const std::string> texts = model.nodes[type].texts;
    HostMatrix& vectors = model.nodes[type].sentence_vectors;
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

std::unique_ptr<Checkpoints::Part> add_sentences(const RunContext& context, TrainingData& data) {
  Model& model = data.model;
  const auto state = [&model](Archive& archive) {
    for (const TypeId type : model.text_types)
      archive.add(model.types.name(type), model.nodes[type].sentence_vectors);
  };
  context.reporter.stage("the pretrained encoder");
  context.checkpoints.restore("sentences", state);
  auto part = std::make_unique<Checkpoints::Part>(context.checkpoints, "sentences", state);
  encode_sentences(context, model);

  Features features = sentence_features(
      model.types, [&](TypeId type) -> const HostMatrix& { return model.nodes[type].sentence_vectors; });
  apply_scaling(model.features.emplace_back(data.earlier ? data.earlier->sentence_scaling
                                                         : scaling_of_sentences(features.values)),
                features.values);
  data.content.features.emplace_back(std::move(features));
  return part;
}

}  // namespace carl
