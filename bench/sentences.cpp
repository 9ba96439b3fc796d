// A transformer's layer, and a whole pretrained sentence encoder from tokens to vectors.
#include <fmt/format.h>

#include "bench/suite.h"
#include "core/model/vector_math.h"
#include "core/network/known.h"
#include "core/pretrained/hub.h"
#include "core/pretrained/sentence_model.h"
#include "core/text/json.h"
#include "test/kernels/device.h"

namespace carl::bench {
namespace {

/// On a few random tokens.
void check_layer(Suite& suite, const TransformerShape& shape, std::span<const float> weights) {
  constexpr Index kTokens = 20;
  test::TransformerCase test;
  test.shape = shape;
  test.weights = Table(1, shape.weights());
  std::ranges::copy(weights, test.weights.values.begin());
  test.offsets = {0, kTokens};
  test.states = test::Draw(1).table(kTokens, shape.dim);
  test::Device device(suite.backend);
  require_close(test.run(device), test.reference(), suite.product_error());
}

/// Of one layer on one text.
double layer_flops(const TransformerShape& shape, Index tokens) {
  return 2.0 * shape.weights() * tokens + 4.0 * shape.dim * tokens * tokens;
}

/// The peer starts from the texts, with the model's own tokeniser, so its vectors check ours from end to end.
void add_onnx_peer(Suite& suite, const EncoderFiles& encoder, std::span<const std::string> texts,
                   const HostMatrix& ours, Result& result) {
  constexpr double kLeastCosine = 0.999;
  const PeerFiles files;
  write_encoder_files(encoder, files.path() / "encoder");
  write_file(files.path() / "texts.json", {json_text(json_array(texts, std::identity{}))});
  PeerResult& peer = result.peers.emplace_back(suite.peers.onnx_runtime(files, suite.onnx));
  if (!peer.timing) return;
  const HostMatrix theirs = read_npy(files.path() / "vectors.npy");
  require(theirs.rows == ours.rows && theirs.cols == ours.cols, "the peer's vectors have another shape");
  double& least = peer.figures["least cosine"] = 1;
  for (Index row = 0; row < ours.rows; ++row)
    least = std::min<double>(least, cosine_of(ours.row(row), theirs.row(row)));
  require(least >= kLeastCosine, fmt::format("a vector has a cosine of {:.5f} with the peer's", least));
}

}  // namespace

/// It has the shape of all-MiniLM-L6-v2's six layers and random weights, so it needs no files.
void transformer(Suite& suite) {
  constexpr TransformerShape kShape{.dim = 384, .hidden = 1536, .heads = 12, .epsilon = 1e-12F};
  const Buffer<float> weights = suite.random(1, kShape.weights(), 0.05F);
  check_layer(suite, kShape, weights.download());

  const Index texts = suite.shapes.transformer_texts;
  const Index length = 2 * suite.shapes.max_tokens;  // about an abstract's
  std::vector<std::int32_t> starts;
  for (Index text = 0; text <= texts; ++text) starts.push_back(static_cast<std::int32_t>(text * length));
  const Buffer<std::int32_t> offsets(suite.backend, starts);
  const Buffer<float> states = suite.random(texts * length, kShape.dim);
  const TransformerLayer layer = TransformerLayer::packed(weights.data(), kShape);
  suite.add({.name = "transformer layer",
             .shape = fmt::format("{} texts of {} tokens", texts, length),
             .timing = suite.time(
                 [&] { suite.backend.transformer_layer(layer, {offsets.span(), length, states.matrix()}); }),
             .items = static_cast<double>(texts),
             .unit = "texts",
             .flops = suite.tensor_cores() ? 0 : texts * layer_flops(kShape, length)});
}

void sentences(Suite& suite) {
  if (suite.encoder.empty()) return;
  const EncoderFiles files = fetch_encoder({suite.encoder}, suite.quiet);
  SentenceModel model = read_sentence_model(files, suite.encoder);
  check_layer(suite, model.shape, model.layers.row(0));
  const TransformerShape shape = model.shape;
  const Index layers = model.layers.rows;
  SentenceEncoder encoder(suite.backend, static_cast<int>(suite.report.threads), std::move(model));

  const Network& network = suite.network();
  const NodeSet::Column& all = network.nodes[network.types.find(std::string(kPaperType))].texts;
  std::vector<std::string> texts;
  for (const std::int32_t row : spread_sample(suite.shapes.sentences, std::ssize(all)))
    texts.push_back(all[row]);
  const TokenLists tokens = encoder.tokenise(texts);
  double flops = 0;
  for (Index text = 0; text < tokens.size(); ++text)
    flops += layers * layer_flops(shape, std::ssize(tokens[text]));

  HostMatrix vectors;
  const Budget budget{0, std::min<Index>(suite.shapes.budget.samples, 3)};
  const auto sample = [&] { return host_seconds([&] { vectors = encoder.encode(tokens); }); };
  Result result{.name = "sentences",
                .shape = fmt::format("{} texts, {} tokens", texts.size(), tokens.values.size()),
                .timing = Timing::of(take_samples(budget, sample)),
                .items = static_cast<double>(texts.size()),
                .unit = "texts",
                .flops = flops};
  if (suite.peers.wanted() && suite.backend.is_host()) add_onnx_peer(suite, files, texts, vectors, result);
  suite.add(std::move(result));
}

}  // namespace carl::bench
