#include "bench/gru.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace carl::bench {
namespace {

constexpr Index kCheckedTexts = 8;
constexpr Index kWeights = 3 * kDim * (2 * kDim + 1);

/// A small corpus is read more than once.
Content choose_texts(const TrainingData& data, Index count, Lengths lengths) {
  const FixedLists<std::int32_t>& corpus = data.content.sequences;
  require(!corpus.values.empty(), "the data has no text");
  TokenLists texts;
  for (Index next = 0; texts.size() < count;) {
    if (lengths == Lengths::equal) {
      for (Index i = 0; i < data.model.config.text.max_tokens; ++i)
        texts.values.push_back(corpus.values[next++ % std::ssize(corpus.values)]);
      texts.end_list();
    } else if (const auto text = corpus[next++ % corpus.size()]; !text.empty()) {
      texts.add(text);
    }
  }
  return {std::move(texts), Ragged<WeightedWord>{std::vector<Index>(count + 1)}};
}

void time_passes(Suite& suite, GruWork& work, const std::string& shape_name) {
  const GruShape shape = work.shape();
  // A pass is counted in products with a 3d x d matrix. On tensor cores memory is the limit instead, and it
  // is counted in sets of three halves for each token and unit: the saved gates, and their gradients.
  const auto add = [&](const std::string& name, Timing timing, Index products, Index sets) {
    suite.add({name, shape_name, timing, static_cast<double>(shape.texts), "texts",
               suite.tensor_cores() ? 0 : 6.0 * kDim * kDim * products,
               suite.tensor_cores() ? 6.0 * kDim * shape.tokens * sets : 0});
  };
  const auto backward_seconds = [&] {
    work.forward();
    return device_seconds(suite.backend, [&] { work.backward(); });
  };
  add("GRU forward", suite.time([&] { work.forward(); }), shape.tokens + shape.words, 1);
  add("GRU backward", Timing::of(take_samples(suite.shapes.budget, backward_seconds)),
      2 * shape.tokens + shape.words, 3);
  add("GRU both", suite.time([&] { work.both(); }), 3 * shape.tokens + 2 * shape.words, 4);
}

}  // namespace

GruWork::GruWork(Backend& backend, const TrainingData& data, Index texts, Lengths lengths)
    : backend_(&backend),
      upload_(backend),
      weights_(random_matrix(backend, 1, kWeights, 1 / std::sqrt(float{kDim}), RandomKey{1})),
      gradients_(poisoned(backend, 1, kWeights)),
      words_(backend),
      out_(poisoned(backend, texts, kDim)),
      out_gradient_(random_matrix(backend, texts, kDim, 1, RandomKey{2})),
      workspace_(backend) {
  std::vector<NodeId> nodes(texts);
  std::iota(nodes.begin(), nodes.end(), kFirstNode);
  texts_.fill(choose_texts(data, texts, lengths), nodes, 0, {});
  texts_.list_uses();
  texts_.add_to(upload_);
  upload_.deliver();
  words_ = random_matrix(backend, data.model.vocabulary.size(), kDim, 1, RandomKey{3});
  batch_ = texts_.sequences(words_.matrix(), GruMode::training);
  batch_.weights = GruWeights<const float>::packed(weights_.data(), kDim, kDim);
  batch_.workspace =
      workspace_.resize(static_cast<Index>(backend.gru_workspace_bytes(shape(), batch_.mode))).flat();
}

void GruWork::backward(Input out_gradient) {
  backend_->gru_backward(batch_, out_gradient, {GruWeights<float>::packed(gradients_.data(), kDim, kDim)});
}

void GruWork::check(double tolerance) {
  Backend& backend = *backend_;
  const Ids sample = spread_sample(kCheckedTexts, shape().texts);
  test::GruCase wanted;
  wanted.input = fetch(backend, batch_.weights.input);
  wanted.recurrent = fetch(backend, batch_.weights.recurrent);
  wanted.bias = fetch(backend, Input{batch_.weights.bias.data, 3 * kDim, 1});
  wanted.words = fetch(backend, batch_.words, texts_.words.host);
  wanted.out_gradient = fetch(backend, out_gradient_.matrix(), sample);
  wanted.offsets = {0};

  Buffer<float> sampled_gradient(backend, shape().texts, kDim);
  sampled_gradient.zero();
  for (const Index text : sample) {
    const auto tokens = texts_.tokens.host.begin();
    wanted.tokens.insert(wanted.tokens.end(), tokens + texts_.offsets.host[text],
                         tokens + texts_.offsets.host[text + 1]);
    wanted.offsets.push_back(static_cast<std::int32_t>(wanted.tokens.size()));
    backend.copy(sampled_gradient.matrix().row(text), out_gradient_.matrix().row(text), kDim * sizeof(float));
  }
  forward();
  backward(sampled_gradient.matrix());
  const auto found = GruWeights<float>::packed(gradients_.data(), kDim, kDim);
  require_close({{"out", fetch(backend, out_.matrix(), sample)},
                 {"input gradient", fetch(backend, found.input)},
                 {"recurrent gradient", fetch(backend, found.recurrent)},
                 {"bias gradient", fetch(backend, Input{found.bias.data, 3 * kDim, 1})}},
                wanted.reference(), tolerance);
}

void GruWork::write(const PeerFiles& files) const {
  files.put("words", to_host(*backend_, batch_.words));
  files.put("offsets", texts_.offsets.host);
  files.put("tokens", pick(texts_.words.host, texts_.tokens.host));
}

void gru(Suite& suite) {
  const TrainingData data = suite.training_data("paper");
  for (const Index texts : suite.shapes.gru_texts) {
    for (const Lengths lengths : {Lengths::equal, Lengths::real}) {
      GruWork work(suite.backend, data, texts, lengths);
      work.check(suite.product_error());
      time_passes(
          suite, work,
          fmt::format("{} texts, {} lengths, mean {:.0f}", texts,
                      lengths == Lengths::equal ? "equal" : "real", 1.0 * work.shape().tokens / texts));
      if (!suite.peers.wanted()) continue;
      const PeerFiles files;
      work.write(files);
      std::vector<PeerResult>& peers = suite.report.results.back().peers;
      if (!suite.backend.is_host()) peers.push_back(suite.peers.cudnn(files));
      peers.push_back(suite.peers.pytorch(files, "gru"));
    }
  }
}

}  // namespace carl::bench
