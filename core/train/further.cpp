#include "core/train/further.h"

#include <fmt/format.h>

#include "core/model/news.h"
#include "core/model/node_content.h"
#include "core/new_nodes/new_content.h"
#include "core/store/ranking_files.h"
#include "core/text/strings.h"
#include "core/train/movement.h"
#include "core/train/sizing.h"
#include "kernels/error.h"

namespace carl {
namespace {

/// Training is due once this share of the edges is new to it.
constexpr double kDueShare = 0.1;
/// From this share of new edges on, the ranking is fitted again.
constexpr double kOutgrownShare = 0.5;
/// The share of the walks that start at what changed. The others start anywhere, so that nothing is
/// forgotten.
constexpr double kNearShare = 0.75;
/// The steps, as a share of the automatic cap for a network that has only the changed nodes.
constexpr double kFurtherEffort = 0.6;

/// Why the model cannot be trained further, or nothing.
std::string obstacle_to_training(const Model& model) {
  if (model.config.uses_skip_gram())
    return "it was trained by skip-gram, whose context vectors no model keeps";
  return model.keeps_texts ? "" : "it is from a release that kept no texts";
}

Network network_to_train_on(Model& model, int threads, Reporter& reporter) {
  Network network;
  CorpusBuilder texts(threads);
  for (TypeId type = 0; type < model.types.size(); ++type) {
    if (model.has_text(type)) {
      texts.add_all(model.nodes[type].texts);
    } else {
      for (Index row = 0; row < model.types.count(type); ++row) texts.add("");
      const NodeSet& nodes = model.nodes[type];
      if (model.config.reads_text() && !nodes.texts.empty() &&
          std::ranges::any_of(std::span(nodes.texts).last(nodes.unlearned), std::not_fn(&std::string::empty)))
        reporter.warn(
            fmt::format("the new texts of the type {} are not learned, as it had none in the first training",
                        model.types.name(type)));
    }
  }
  network.corpus = std::move(texts).finish();
  static_cast<Topology&>(network) = std::move(static_cast<Topology&>(model));
  for (NodeSet& nodes : network.nodes) {
    nodes.unlearned = 0;
    nodes.revised.clear();
  }
  if (model.outside) network.set_outside_works_apart();
  network.outside.works.added = 0;
  return network;
}

/// A model keeps the scaling of its features but not their values, which are read again.
void read_features_again(const std::vector<FeatureScaling>& scalings, const FeatureFiles& given,
                         TrainingData& data, Reporter& reporter) {
  Model& model = data.model;
  FeatureFiles& files = model.config.data.features;
  for (const auto& [name, path] : given) {
    const TypeId type = model.types.find(name);
    if (std::ranges::count(scalings, type, &FeatureScaling::type) == 0)
      throw InputError(fmt::format("{}: the model was trained without features of {}", path.string(), name));
    std::erase_if(files, [&](const auto& entry) { return model.types.find(entry.first) == type; });
    files[name] = path;
  }
  for (const FeatureScaling& scaling : scalings) {
    if (scaling.type == FeatureScaling::kSentences) continue;
    const std::string& type = model.types.name(scaling.type);
    const auto refuse = [&](const std::string& fault) {
      throw InputError(
          fmt::format("{0}. A model does not hold its features, so give those of every {1}, old and new, "
                      "with --set data.features.{1}=FILE.npy",
                      fault, type));
    };
    const auto file = std::ranges::find(files, scaling.type,
                                        [&](const auto& entry) { return model.types.find(entry.first); });
    if (file == files.end()) refuse(fmt::format("the model was trained with features of {}", type));
    const std::string path = file->second;
    if (!std::filesystem::exists(path)) refuse(path + " is not there");
    Features features = read_features(path, model.types, scaling.type, model.nodes[scaling.type], reporter);
    if (features.values.cols != std::ssize(scaling.shift))
      refuse(fmt::format("{} has {} columns, and the model was trained with {}", path, features.values.cols,
                         scaling.shift.size()));
    const auto rows = std::span(features.row_of_node)
                          .subspan(model.types.first(scaling.type), model.types.count(scaling.type));
    const Index learned = data.earlier->learned[scaling.type];
    const Index old = learned - std::ranges::count(rows.first(learned), -1);
    const Index expected = scaling.nodes > 0 ? scaling.nodes : divide_up(learned, 2);
    if (old < expected)
      refuse(
          fmt::format("{} has only {} of the old nodes, and at least {} need features", path, old, expected));
    // That so many new nodes have none means a file from before them.
    constexpr Index kSuspicious = 10;
    if (features.values.rows == old && (std::ssize(rows) - learned) * old >= kSuspicious * learned)
      refuse(path + " has none of the new nodes");
    model.features.emplace_back(scaling).nodes = features.values.rows;
    apply_scaling(scaling, features.values);
    data.content.features.emplace_back(std::move(features));
  }
}

/// Gives the words the rows of the new vocabulary. Returns how many are new.
Index renumber_words(const Vocabulary& old, const Vocabulary& grown, HostMatrix& words) {
  if (old.size() == 0) return 0;
  GivenWords moved = renumbered({std::move(words), std::vector<bool>(old.size(), true)}, old, grown);
  words = std::move(moved.vectors);
  return std::ranges::count(moved.found, false);
}

/// A small change to a small network would get the cap's floor, and so more steps than the first training had
/// for all of it.
Index further_steps(double changed, Index nodes, const Model& model) {
  constexpr Index kFewest = 10;
  const double first_steps = std::min(model.steps, model.config.train.max_steps.value_or(model.steps));
  return std::max<Index>(kFewest,
                         std::llround(std::min(kFurtherEffort * automatic_steps(std::llround(changed), model),
                                               first_steps * std::sqrt(changed / nodes))));
}

void plan_further_steps(std::vector<float> changes, const Model& model, const Config& config,
                        EarlierModel& earlier) {
  const double changed = std::accumulate(changes.begin(), changes.end(), 0.0);
  earlier.steps_to_take = config.train.max_steps.value_or(further_steps(changed, std::ssize(changes), model));
  if (changed == 0) return;
  for (float& change : changes)
    change = static_cast<float>(kNearShare * change * std::ssize(changes) / changed + 1 - kNearShare);
  earlier.emphasis = std::move(changes);
}

}  // namespace

void check_trainable(const Model& model) {
  if (const std::string why = obstacle_to_training(model); !why.empty())
    throw InputError(
        fmt::format("the model cannot be trained further, as {}. Train it again from all of its files, or "
                    "add the new nodes with carl_infer --extend",
                    why));
}

void note_if_training_is_due(const Model& model, Reporter& reporter) {
  const double share = News(model).share;
  if (share < kDueShare) return;
  reporter.note(fmt::format("Training has not seen {:.0f}% of the edges, so it is due again: {}", 100 * share,
                            obstacle_to_training(model).empty()
                                ? "carl_train --from learns them, and keeps the vectors aligned"
                                : "give carl_train all of the files"));
}

TrainingData further_training_data(Model model, const Config& config, int threads, Reporter& reporter) {
  News news(model);
  sample_first_vectors(model);
  EarlierModel earlier{.encoder = std::move(model.encoder),
                       .trained = std::move(model.trained.own()),
                       .vectors = std::move(model.vectors.own())};
  for (const NodeSet& nodes : model.nodes) earlier.learned.push_back(std::ssize(nodes.ids) - nodes.unlearned);
  if (news.share < kOutgrownShare) earlier.scorers = json_of(model.scorers, model);
  const std::string outside_type = model.outside ? model.types.name(*model.outside) : "";
  if (model.pretrained) earlier.sentence_scaling = model.features.back();
  plan_further_steps(std::move(news.changes), model, config, earlier);

  Config kept = model.config;
  kept.train = config.train;
  kept.train.max_steps = model.config.train.max_steps;
  // What these name is in the model already, or is read below.
  Config bare = kept;
  bare.words.file.clear();
  bare.text.pretrained.clear();
  bare.data.features.clear();
  TrainingData data =
      make_training_data(bare, network_to_train_on(model, threads, reporter), reporter, threads);
  // An edit may have left no outside work.
  if (data.outside.type_name.empty()) drop_scorers_of_type(outside_type, earlier.scorers);
  Model& grown = data.model;
  grown.config = kept;
  grown.chosen = model.chosen;
  grown.pretrained = model.pretrained;
  grown.steps = model.steps;
  grown.topics = std::move(model.topics);
  grown.added_edges = model.added_edges;
  grown.losses = std::move(model.losses);
  data.sentence_dim = std::ssize(earlier.sentence_scaling.shift);
  earlier.learned.resize(grown.types.size());
  const Index words = renumber_words(model.vocabulary, grown.vocabulary, earlier.encoder.words);
  reporter.note(fmt::format("New to training: {}, {} ({:.0f}% of all) and {}; it will take {}",
                            counted(news.nodes, "node"), counted(news.edges, "edge"), 100 * news.share,
                            counted(words, "word"),
                            counted(grown.has_edges() ? earlier.steps_to_take : 0, "step")));
  data.earlier = std::move(earlier);
  read_features_again(model.features, config.data.features, data, reporter);
  return data;
}

}  // namespace carl
