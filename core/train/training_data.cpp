#include "core/train/training_data.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/io/word_vectors.h"
#include "core/model/node_content.h"
#include "core/network/read_network.h"
#include "core/pretrained/hub.h"
#include "core/pretrained/sentence_model.h"
#include "core/text/strings.h"
#include "core/train/sizing.h"
#include "core/train/walk_plan.h"
#include "kernels/error.h"

namespace carl {
namespace {

constexpr std::size_t kMaxSavedConfigBytes = 900'000;

GivenWords read_given_words(const std::filesystem::path& path, const Vocabulary& vocabulary,
                            Reporter& reporter) {
  const auto rows = places_of<Index>(vocabulary.words);
  GivenWords given{{}, std::vector<bool>(vocabulary.size())};
  Index entries = 0;
  Index broken = 0;
  read_word_vectors(path, [&](std::string_view word, std::span<const float> values) {
    if (entries++ == 0) given.vectors = HostMatrix::zeros(vocabulary.size(), std::ssize(values));
    const std::string folded = fold(word);
    broken += folded.find("\uFFFD") != std::string::npos ? 1 : 0;
    // Of spellings that fold together, the first wins: these files list frequent words first.
    const auto row = rows.find(folded);
    if (row == rows.end() || given.found[row->second]) return;
    given.found[row->second] = true;
    std::ranges::copy(values, given.vectors.row(row->second).begin());
  });
  const Index found = std::count(given.found.begin(), given.found.end(), true);
  if (found == 0)
    throw InputError(
        fmt::format("{}: none of its {} words is in the vocabulary of the texts", path.string(), entries));
  reporter.note(
      fmt::format("Word vectors: {} words of {} dimensions in {}; {} of the vocabulary's {} are among them, "
                  "and the rest start at random",
                  entries, given.vectors.cols, path.string(), found, vocabulary.size()));
  if (broken > 0)
    reporter.warn(fmt::format("{}: skipped {} with bytes that are not valid UTF-8", path.string(),
                              counted(broken, "word")));
  return given;
}

void report_text(const TrainingData& data, const Corpus& corpus, Reporter& reporter) {
  const Config::Text& settings = data.model.config.text;
  const TokenLists& texts = data.texts;
  reporter.note(
      fmt::format("Text: {} tokens of {} distinct words; the vocabulary keeps {} words, and {} tokens of "
                  "rarer ones are left out",
                  corpus.texts.values.size(), corpus.words.size(), data.model.vocabulary.size(),
                  corpus.texts.values.size() - texts.values.size()));
  const auto report_cut = [&](Index limit, std::string_view reader) {
    Index longer = 0;
    for (Index node = 0; node < texts.size(); ++node) longer += std::ssize(texts[node]) > limit ? 1 : 0;
    if (longer > 0)
      reporter.note(fmt::format("  {} cut to {} tokens for the {}", counted(longer, "text is", "texts are"),
                                limit, reader));
  };
  const bool may_drop_gru = data.model.config.undecided.contains("text.encoder");
  if (settings.gru() && !may_drop_gru) report_cut(settings.max_tokens, "GRU");
  if (settings.bag()) report_cut(settings.bag_tokens, "bag of words");
}

void report_nodes_without_content(const TrainingData& data, Reporter& reporter) {
  const NodeTypes& types = data.model.types;
  for (TypeId type = 0; type < types.size(); ++type) {
    if (!data.model.has_content(type)) continue;
    Index bare = 0;
    for (NodeId node = types.first(type); node < types.end(type); ++node)
      bare += data.content.has(node) ? 0 : 1;
    if (bare > 0)
      reporter.note(
          fmt::format("  {} of type {} {} no usable text or features, and will be known by links alone",
                      counted(bare, "node"), types.name(type), bare == 1 ? "has" : "have"));
  }
}

void add_text(const Corpus& corpus, int threads, TrainingData& data, Reporter& reporter) {
  Model& model = data.model;
  Config& config = model.config;
  if (config.reads_text()) {
    Index texts = 0;
    for (Index node = 0; node < corpus.texts.size(); ++node) texts += corpus.texts[node].empty() ? 0 : 1;
    model.vocabulary = Vocabulary::of(corpus, std::min(config.words.min_texts, 1 + texts / 100),
                                      config.words.max_words, threads);
  }
  data.texts = model.vocabulary.translate(corpus, threads);
  data.content = text_content(model, data.texts, threads);
  for (TypeId type = 0; type < model.types.size(); ++type) {
    if (data.texts.offsets[model.types.end(type)] > data.texts.offsets[model.types.first(type)])
      model.text_types.push_back(type);
  }
  if (!config.reads_text()) return;
  if (corpus.words.empty() && config.words.file.empty())
    return reporter.note("Text: none; nodes are learned from their edges and features alone");
  report_text(data, corpus, reporter);
  if (!config.words.file.empty())
    data.given_words = read_given_words(config.words.file, model.vocabulary, reporter);
}

void add_features(TrainingData& data, Reporter& reporter) {
  Model& model = data.model;
  std::map<TypeId, std::filesystem::path> files;
  for (const auto& [name, path] : model.config.data.features) {
    if (!files.emplace(model.types.find(name), path).second)
      throw InputError(fmt::format("data.features names the type {} twice", name));
  }
  for (const auto& [type, path] : files) {
    Features features = read_features(path, model.types, type, model.nodes[type], reporter);
    apply_scaling(model.features.emplace_back(fit_scaling(type, features.values)), features.values);
    data.content.features.emplace_back(std::move(features));
  }
}

void add_pretrained(TrainingData& data, Reporter& reporter) {
  Model& model = data.model;
  const std::string& name = model.config.text.pretrained;
  if (name.empty()) return;
  if (model.text_types.empty())
    throw InputError("text.pretrained (--encoder) is set, but no node has any text");
  model.pretrained = std::make_shared<EncoderFiles>(
      fetch_encoder({name, model.config.text.pooling, model.config.text.prompt}, reporter));
  data.sentence_dim = read_sentence_model(*model.pretrained, name).dim();
}

/// A network that has its records was built with only the works that are cited often enough.
void choose_outside_works(const Model& model, OutsideWorks& outside, Reporter& reporter) {
  const Index min_citations = model.config.ranking.outside_works;
  const std::size_t all = outside.citations.edges.size();
  if (!model.records) outside.keep_cited(min_citations > 0 ? min_citations : kMaxNodes);
  if (outside.works.ids.empty() && outside.works.alias_rows.empty()) {
    outside = {};
    return;
  }
  reporter.note(
      fmt::format("Outside works: {} are cited by {} or more records, and become nodes of the type {}",
                  outside.works.ids.size(), min_citations, outside.type_name));
  reporter.note_count(all - outside.citations.edges.size(), "reference", "references",
                      "left out: to works that fewer records cite");
}

}  // namespace

GivenWords renumbered(const GivenWords& words, const Vocabulary& from, const Vocabulary& to) {
  const auto rows = places_of<Index>(from.words);
  GivenWords moved{HostMatrix::zeros(to.size(), words.vectors.cols), std::vector<bool>(to.size())};
  for (Index word = 0; word < to.size(); ++word) {
    const auto row = rows.find(to.words[word]);
    if (row == rows.end()) continue;
    moved.found[word] = words.found[row->second];
    std::ranges::copy(words.vectors.row(row->second), moved.vectors.row(word).begin());
  }
  return moved;
}

TrainingData make_training_data(const Config& config, Network network, Reporter& reporter, int threads) {
  reporter.stage("the vocabulary");
  TrainingData data;
  Model& model = data.model;
  model.config = config;
  model.config.data.in_memory.clear();
  if (!network.edge_tables.empty()) model.config.data.edges = std::move(network.edge_tables);
  data.corpus = std::move(network.corpus);
  data.outside = std::move(network.outside);
  const std::vector<MetaPath> metapaths = std::move(network.metapaths);
  static_cast<Topology&>(model) = std::move(network);
  choose_outside_works(model, data.outside, reporter);
  add_text(data.corpus, threads, data, reporter);
  add_features(data, reporter);
  add_pretrained(data, reporter);
  report_nodes_without_content(data, reporter);
  reporter.stage("the walks");
  const bool texts_alone = !model.has_edges() && !model.text_types.empty() && config.text.bag();
  if (texts_alone) reporter.note("Walks: none, as there are no edges; the vectors come from the texts alone");
  const Index walkers = texts_alone ? 0 : choose_walks(metapaths, model, threads, reporter);
  if (config.uses_skip_gram() && config.walks.length > SkipGramBatch::kMaxLength) {
    reporter.note(
        fmt::format("  skip-gram cuts them into pieces of at most {} nodes, and no context spans a cut",
                    SkipGramBatch::kMaxLength));
  }
  data.automatic_steps = resolve_sizes(walkers, data.texts, model);
  return data;
}

TrainingData read_training_data(const Config& config, int threads, Reporter& reporter) {
  // model.yaml lists them, and has to open again.
  if (to_yaml(config).size() > kMaxSavedConfigBytes) {
    throw InputError(
        "the settings take over 900 kB, which is the limit; with so many files, give shorter paths, or join "
        "the files with cat");
  }
  reporter.stage("reading");
  for (const std::string& line : ignored_keys(config)) reporter.warn(line);
  const ReadOptions options{threads, config.ranking.outside_works};
  return make_training_data(config, read_network(config.data, options, reporter), reporter, threads);
}

}  // namespace carl
