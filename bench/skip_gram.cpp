// word2vec and skip-gram over walks, each as a whole run from random vectors to trained ones.
#include <fmt/format.h>

#include <cmath>

#include "bench/suite.h"
#include "core/io/npy.h"
#include "core/model/vector_math.h"
#include "core/train/skip_gram_presets.h"
#include "core/train/skip_gram_trainer.h"
#include "core/train/walk_plan.h"

namespace carl::bench {
namespace {

constexpr Index kScoredPairs = 50'000;
/// Untrained vectors score 0.5, with a standard error of 0.5 / sqrt(kScoredPairs) = 0.0022.
constexpr double kLeastScore = 0.52;
constexpr Index kWalkEpochs = 5;

/// How often an id is nearer to its successor in a sequence than to an id from a random place, by the cosine
/// of centred vectors. Repeats of one id are left out, since any vectors get those right.
double neighbour_score(const TokenLists& corpus, HostMatrix vectors) {
  std::vector<float> mean(vectors.cols);
  for (const Index id : corpus.values) add_scaled(mean, 1.0F / std::ssize(corpus.values), vectors.row(id));
  for (Index id = 0; id < vectors.rows; ++id) {
    add_scaled(vectors.row(id), -1, mean);
    set_length(vectors.row(id));
  }
  const auto cosine = [&](Index a, Index b) {
    return std::transform_reduce(vectors.row(a).begin(), vectors.row(a).end(), vectors.row(b).begin(), 0.0);
  };
  test::Draw draw(4);
  double wins = 0;
  Index pairs = 0;
  for (Index trial = 0; trial < kScoredPairs; ++trial) {
    const auto sequence = corpus[draw.between(0, corpus.size() - 1)];
    if (sequence.size() < 2) continue;
    const Index place = draw.between(0, std::ssize(sequence) - 2);
    const Index id = sequence[place];
    const Index near = sequence[place + 1];
    const Index far = corpus.values[draw.between(0, std::ssize(corpus.values) - 1)];
    if (id == near || id == far || near == far) continue;
    wins += cosine(id, near) > cosine(id, far) ? 1 : 0;
    ++pairs;
  }
  return wins / pairs;
}

struct Run {
  std::string name;
  const TokenLists& corpus;
  Index epochs;
  Index window;
  std::function<HostMatrix()> train;
  const Model* walked = nullptr;  ///< the network, for a peer that makes its own walks
};

Ids ends_of_edges(const Topology& network) {
  Ids ends;
  for (const Relation& relation : network.relations) {
    for (const Edge& edge : relation.edges) {
      const auto [from, to] = network.types.ends(relation, edge);
      ends.insert(ends.end(), {from, to});
    }
  }
  return ends;
}

void time_run(Suite& suite, const Run& run) {
  const HostMatrix vectors = run.train();
  const double score = neighbour_score(run.corpus, vectors);
  require(score > kLeastScore, fmt::format("the vectors score {:.3f}, and untrained ones 0.5", score));

  // The checked run was the warm-up.
  std::vector<double> samples(std::min<Index>(suite.shapes.budget.samples, 3));
  for (double& seconds : samples) seconds = host_seconds(run.train);
  const Index ids = std::ssize(run.corpus.values);
  Result result{
      .name = run.name,
      .shape = fmt::format("{} x {} ids of {}, window {}", run.epochs, ids, vectors.rows, run.window),
      .timing = Timing::of(samples),
      .items = static_cast<double>(run.epochs * ids),
      .unit = "ids",
      .figures = {{"score", score}}};

  if (suite.peers.wanted() && suite.backend.is_host()) {
    const PeerFiles files;
    const auto narrow = [](const std::vector<Index>& values) { return Ids(values.begin(), values.end()); };
    files.put("offsets", narrow(run.corpus.offsets));
    files.put("tokens", run.corpus.values);
    files.put("settings", narrow({vectors.rows, vectors.cols, run.window, run.epochs}));
    const auto add_peer = [&](PeerResult peer) {
      if (peer.timing)
        peer.figures["score"] = neighbour_score(run.corpus, read_npy(files.path() / "vectors.npy"));
      result.peers.push_back(std::move(peer));
    };
    add_peer(suite.peers.gensim(files));
    if (const Model* const model = run.walked) {
      files.put("edges", ends_of_edges(*model));
      files.put("walks", narrow({model->config.walks.length, model->config.walks.per_node * run.epochs}));
      add_peer(suite.peers.grape(files));
    }
  }
  suite.add(std::move(result));
}

}  // namespace

void word_vectors(Suite& suite) {
  const TrainingData data = suite.training_data("paper");
  const Config::Words& words = data.model.config.words;
  const Index epochs = std::min(*words.epochs, suite.shapes.max_epochs);
  time_run(suite, {"word2vec", data.texts, epochs, words.window, [&] {
                     return word2vec(suite.context(), data.texts, data.model.vocabulary.size(), epochs,
                                     {.dim = kDim, .window = static_cast<int>(words.window)}, RandomKey{1});
                   }});
}

void walk_vectors(Suite& suite) {
  // As many walks as the preset's ten from each node, in passes that give gensim several samples.
  const TrainingData data =
      suite.training_data("deepwalk", {"walks.per_node=2", fmt::format("train.epochs={}", kWalkEpochs)});
  const WalkPlan plan(data.model);
  TokenLists walks;
  add_walks(plan.walks, 0, plan.walks.size(), walks);
  time_run(suite, {"skip-gram", walks, kWalkEpochs, data.model.config.walks.window,
                   [&] { return train_on_walks(suite.context(), data.model); }, &data.model});
}

}  // namespace carl::bench
