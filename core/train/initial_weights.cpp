#include "core/train/initial_weights.h"

#include <Eigen/Eigenvalues>

#include "core/model/streams.h"
#include "core/model/vector_math.h"
#include "core/run/device.h"
#include "core/train/skip_gram_trainer.h"
#include "core/train/spectral_start.h"
#include "encoder/spectral.h"
#include "kernels/eigen_view.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

/// Lengths are estimated from about this many texts or tokens.
constexpr Index kSample = 20'000;

/// By the CPU's back end, as the matrix may be too large for a GPU. All back ends draw the same bits.
HostMatrix random_host_matrix(Index rows, Index cols, float bound, RandomKey key, int threads = 1) {
  HostMatrix matrix = HostMatrix::zeros(rows, cols, threads);
  open_cpu({threads})->fill_uniform({matrix.values.data(), rows * cols}, bound, key);
  return matrix;
}

double squared_length(std::span<const float> vector) {
  return std::transform_reduce(vector.begin(), vector.end(), vector.begin(), 0.0);
}

HostMatrix words_from_file(Backend& backend, const GivenWords& given, const Config& config) {
  HostMatrix known = HostMatrix::zeros(0, given.vectors.cols);
  for (Index word = 0; word < given.vectors.rows; ++word) {
    if (given.found[word]) known.add_row(given.vectors.row(word));
  }
  known = with_width(backend, std::move(known), config.model.dim);
  if (config.words.whiten) whiten(backend, known);

  const double variance = squared_length(known.values) / std::ssize(known.values);
  HostMatrix words = random_host_matrix(given.vectors.rows, known.cols,
                                        static_cast<float>(variance > 0 ? std::sqrt(3 * variance) : 1),
                                        stream_key(config, Draws::words));
  for (Index word = 0, row = 0; word < words.rows; ++word) {
    if (given.found[word]) std::ranges::copy(known.row(row++), words.row(word).begin());
  }
  return words;
}

/// The SVD is of the bags, which are made for it where the encoder has none.
template <class Use>
auto with_bags(const TrainingData& data, const Use& use) {
  const Config::Text& text = data.model.config.text;
  if (text.bag()) return use(data.content.bags);
  return use(make_bags(data.texts, data.model.vocabulary, text.bag_tokens));
}

SkipGramSettings word2vec_settings(const Config& config) {
  return {.dim = config.model.dim, .window = static_cast<int>(config.words.window)};
}

HostMatrix words_from_corpus(const RunContext& context, const TrainingData& data) {
  const Config& config = data.model.config;
  const Vocabulary& vocabulary = data.model.vocabulary;
  const RandomKey key = stream_key(config, Draws::words);
  const bool by_svd = config.words.source == WordSource::svd;
  const auto svd = [&](const Bags& bags) {
    return svd_word_vectors(context.backend, bags, vocabulary.size(), config.model.dim, key);
  };
  HostMatrix words = by_svd ? with_bags(data, svd)
                            : word2vec(context, data.texts, vocabulary.size(), *config.words.epochs,
                                       word2vec_settings(config), key);
  // A bag's sum of singular vectors is its LSA vector, which whitening would distort.
  if (config.words.whiten && !(by_svd && config.text.bag())) whiten(context.backend, words);
  return words;
}

/// Scales the words so that a bag's vector is about one long, as the id embeddings and the rates assume.
void scale_for_bags(const Bags& bags, HostMatrix& words) {
  double squares = 0;
  Index count = 0;
  for (Index node = 0; node < bags.size(); node += 1 + bags.size() / kSample) {
    std::vector<float> sum(words.cols);
    for (const auto [word, weight] : bags[node]) add_scaled(sum, weight, words.row(word));
    squares += squared_length(sum);
    count += bags[node].empty() ? 0 : 1;
  }
  if (squares == 0) return;
  for (float& value : words.values) value *= static_cast<float>(std::sqrt(count / squares));
}

HostMatrix initial_gru(const TrainingData& data, const HostMatrix& words) {
  const Config& config = data.model.config;
  const Index dim = config.model.dim;
  HostMatrix packed =
      random_host_matrix(1, GruWeights<float>::count(dim, dim), 1 / std::sqrt(static_cast<float>(dim)),
                         stream_key(config, Draws::gru));
  const auto weights = GruWeights<float>::packed(packed.values.data(), dim, dim);
  std::fill_n(weights.bias.data, weights.bias.size, 0.0F);

  // The gates start in their working range, whatever the scale of the word vectors.
  const Array<std::int32_t>& tokens = data.content.sequences.values;
  double squares = 0;
  Index count = 0;
  for (Index i = 0; i < std::ssize(tokens); i += 1 + std::ssize(tokens) / kSample, count += dim)
    squares += squared_length(words.row(tokens[i]));
  for (float& value : std::span(weights.input.data, weights.input.size()))
    value *= static_cast<float>(squares > 0 ? std::sqrt(count / squares) : 1);
  // Beside a bag, the GRU starts with an output of zero and learns what the bag misses.
  if (config.text.bag()) std::fill_n(weights.input.row(2 * dim), dim * dim, 0.0F);
  return packed;
}

/// With no edges there is nothing to learn from, and the pretrained encoder knows more than the words. So a
/// vector is its sentence vector along the leading principal axes, and the words only break ties.
void rest_on_sentences(const TrainingData& data, EncoderWeights& weights) {
  constexpr float kWordsShare = 0.01F;
  const FixedFeatures& scaled = data.content.features.back();
  const std::vector<float>& scales = data.model.features.back().scale;
  const Index width = std::ssize(scales);
  const Eigen::VectorXf unscale =
      Eigen::Map<const Eigen::VectorXf>(scales.data(), width).unaryExpr([](float scale) {
        return scale > 0 ? 1 / scale : 0;
      });
  HostMatrix sample = HostMatrix::zeros(0, width);
  const Index rows = std::ssize(scaled.values) / width;
  for (Index row = 0; row < rows; row += 1 + rows / kSample) sample.add_row(scaled.row(row));
  const Eigen::MatrixXf centred = view(sample) * unscale.asDiagonal();
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(centred.transpose() * centred);
  const Index kept = std::min(width, weights.dim);
  const float length = centred.norm() / std::sqrt(static_cast<float>(sample.rows));
  view(weights.features.back()).leftCols(kept) =
      unscale.asDiagonal() * solver.eigenvectors().rightCols(kept) / (length > 0 ? length : 1);
  view(weights.words) *= kWordsShare;
}

void start_from_neighbours(const RunContext& context, const TrainingData& data, EncoderWeights encoder,
                           const Graph& graph, HostMatrix& table) {
  constexpr Index kNodesPerPiece = 512;
  if (data.model.config.text.bag()) encoder.gru = {};  // its output is still zero
  const HostMatrix encoded = Encoder::frozen(context.backend, encoder).encode_all(data.content);
  parallel_for(table.rows, kNodesPerPiece, context.threads, [&](Index begin, Index end) {
    std::vector<float> sum(table.cols);
    for (auto node = static_cast<NodeId>(begin); node < end; ++node) {
      if (data.content.has(node)) continue;
      std::ranges::fill(sum, 0);
      for (const Adjacency& edges : graph.leaving(graph.types().type_of(node))) {
        for (const NodeId near : edges.neighbours(node))
          add_scaled(sum, inverse_length(encoded.row(near)), encoded.row(near));
      }
      set_length(sum);
      if (inverse_length(sum) > 0) std::ranges::copy(sum, table.row(node).begin());
    }
  });
}

}  // namespace

EncoderWeights initial_encoder(const RunContext& context, const TrainingData& data) {
  const Model& model = data.model;
  const Config& config = model.config;
  EncoderWeights weights{config.model.dim};
  if (model.vocabulary.size() > 0) {
    weights.words = config.words.file.empty() ? words_from_corpus(context, data)
                                              : words_from_file(context.backend, data.given_words, config);
    if (config.text.bag()) scale_for_bags(data.content.bags, weights.words);
    if (config.text.gru()) weights.gru = initial_gru(data, weights.words);
  }
  for (const FeatureScaling& features : model.features) {
    if (features.type == FeatureScaling::kSentences) {
      // Beside the words, they start with no say and learn what the words miss.
      weights.features.push_back(HostMatrix::zeros(std::ssize(features.shift), weights.dim));
      if (!model.has_edges()) rest_on_sentences(data, weights);
      continue;
    }
    // A random projection, which keeps lengths and angles.
    weights.features.push_back(random_host_matrix(std::ssize(features.shift), weights.dim,
                                                  std::sqrt(3.0F / weights.dim),
                                                  stream_key(config, Draws::features).fork(features.type)));
  }
  return weights;
}

Index word_vector_bytes(const RunContext& context, const TrainingData& data) {
  const Config& config = data.model.config;
  const Index words = data.model.vocabulary.size();
  if (data.earlier || words == 0) return 0;
  if (!config.words.file.empty()) {
    const GivenWords& given = data.given_words;
    return rotation_bytes(std::count(given.found.begin(), given.found.end(), true),
                          std::max(given.vectors.cols, config.model.dim));
  }
  if (config.words.source == WordSource::svd)
    return with_bags(
        data, [&](const Bags& bags) { return svd_bytes(context.backend, bags, words, config.model.dim); });
  const Sequences texts =
      shuffled_texts(data.texts, words, *config.words.epochs, stream_key(config, Draws::words));
  return std::max(skip_gram_bytes(context, texts, word2vec_settings(config)),
                  rotation_bytes(words, config.model.dim));
}

HostMatrix random_table(const RunContext& context, const TrainingData& data) {
  const Model& model = data.model;
  const Config& config = model.config;
  const NodeTypes& types = model.types;
  HostMatrix table =
      random_host_matrix(types.nodes(), config.model.dim, 1 / std::sqrt(static_cast<float>(config.model.dim)),
                         stream_key(config, Draws::table), context.threads);
  if (!config.adds_id_embedding()) return table;
  parallel_each<NodeId>(types.nodes(), context.threads, [&](NodeId node) {
    if (data.content.has(node)) std::ranges::fill(table.row(node), 0);
  });
  return table;
}

HostMatrix initial_table(const RunContext& context, const TrainingData& data, const EncoderWeights& encoder) {
  const Model& model = data.model;
  HostMatrix table = random_table(context, data);
  if (!model.config.model.warm_start) return table;
  const Graph graph = aged_graph(model, 0, context.threads);
  if (!model.has_any_content()) return spectral_start(model, graph, std::move(table), context.threads);
  start_from_neighbours(context, data, encoder, graph, table);
  return table;
}

}  // namespace carl
