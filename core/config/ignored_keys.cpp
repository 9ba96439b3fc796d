#include <fmt/format.h>

#include "core/config/keys.h"

namespace carl {
namespace {

struct Ignored {
  bool when;
  std::string_view because;
  std::vector<std::string_view> keys;  ///< or the starts of their names
};

std::vector<Ignored> ignored_by(const Config& config) {
  const bool softmax = config.model.loss == Loss::softmax;
  const bool svd = config.words.source == WordSource::svd;
  const WalkKind walks = config.walks.kind;
  return {
      {config.uses_skip_gram(),
       "model.objective is trained by skip-gram",
       {"model.loss", "model.temperature", "model.correction", "negatives.pool", "walks.distance_power",
        "train.stop", "train.patience", "train.momentum", "model.warm_start"}},
      {!config.encodes(),
       "model.objective uses no text or features",
       {"text.", "words.", "train.word_rate", "train.encoder_rate", "finish.text_blend", "negatives.pool"}},
      {config.model.objective != Objective::hsg_sr, "model.objective is not hsg-sr", {"model.gamma"}},
      {config.model.objective != Objective::se_hsg, "model.objective is not se-hsg", {"model.free_share"}},
      {!config.adds_id_embedding(), "no id embedding is added to a text's", {"finish.free_weight"}},
      {config.text.encoder == TextEncoder::none,
       "text.encoder is none",
       {"text.max_tokens", "text.bag_tokens", "text.word_dropout", "words.", "train.word_rate",
        "finish.text_blend"}},
      {!config.text.gru(), "text.encoder has no GRU", {"text.max_tokens"}},
      {!config.text.bag() && !svd, "text.encoder has no bag", {"text.bag_tokens"}},
      {!config.words.file.empty(),
       "words.file gives the word vectors",
       {"words.source", "words.epochs", "words.window"}},
      {svd, "words.source is not word2vec", {"words.epochs", "words.window"}},
      {svd && config.text.bag() && config.words.file.empty(),
       "a bag takes the vectors of svd as they are",
       {"words.whiten"}},
      {!config.words.train, "words.train is off", {"train.word_rate"}},
      {!softmax,
       "model.loss is not softmax",
       {"model.temperature", "model.correction", "walks.distance_power"}},
      {softmax && !config.uses_skip_gram(),
       "the softmax draws no negatives",
       {"negatives.count", "negatives.pool"}},
      {walks == WalkKind::random, "walks.kind is random", {"walks.metapath"}},
      {walks == WalkKind::metapath, "walks.kind is metapath", {"walks.metapath_share"}},
      {config.train.stop == StopRule::never, "train.stop is never", {"train.patience"}},
      {config.finish.rounds == 0, "finish.rounds is 0", {"finish.textless_weight"}},
      {!config.data.papers.empty(), "papers are dated by their years alone", {"data.dates"}},
      {config.data.papers.empty(), "ids in tables are always exact", {"data.exact_names"}},
      {config.data.papers.empty(), "tables have no outside works", {"ranking.outside_works"}},
  };
}

}  // namespace

std::vector<std::string> ignored_keys(const Config& config) {
  const Config preset = config::from_preset(config.preset);
  const std::vector<Ignored> rules = ignored_by(config);
  std::vector<std::string> lines;
  for (const config::Key& key : config::keys()) {
    const auto rule = std::ranges::find_if(rules, [&](const Ignored& each) {
      return each.when && std::ranges::any_of(
                              each.keys, [&](std::string_view start) { return key.name.starts_with(start); });
    });
    if (rule != rules.end() && config::value_text(key, config) != config::value_text(key, preset))
      lines.push_back(fmt::format("{} has no effect, as {}", key.name, rule->because));
  }
  return lines;
}

}  // namespace carl
