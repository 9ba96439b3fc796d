// What a whole run asks of a GPU: its graphs and its memory.
#include "core/train/initial_weights.h"
#include "core/train/memory_need.h"
#include "core/train/train.h"
#include "test/emulator/stream.h"
#include "test/support/catch.h"
#include "test/support/emulated_fault.h"
#include "test/support/support.h"

namespace carl::test {
namespace {

struct EmulatedRun {
  EmulatedRun(TrainingData data, int threads) {
    const std::unique_ptr<Backend> device(carl_create_backend({}));
    const RunContext context{*device, threads, told};
    need = memory_need(context, data);
    emulator::counts() = {};
    model = train(context, std::move(data));
    seen = emulator::counts();
  }

  void check_estimate() const {
    CAPTURE(need.parameters, need.batch, need.other_stage, need.other_stage_name);
    CHECK(need.backend_peak() >= seen.peak_bytes);
    CHECK(need.backend_peak() <= 1.05 * seen.peak_bytes);
  }
  void check_graphs() const {
    CHECK(seen.captures > 0);
    CHECK(seen.captures == std::ssize(seen.forms));
  }

  Recorder told;
  MemoryNeed need;
  Model model;
  emulator::Counts seen;
};

TrainingData small_data(const std::string& preset, const std::vector<std::string>& settings,
                        const SyntheticSize& size = {150, 100, 3}) {
  Reporter quiet;
  return training_data_of(synthetic_papers(size), small_config(preset, settings), quiet);
}

/// Validation trains other models, with graphs of their own. The GRU stays.
TrainingData without_validation(TrainingData data) {
  Config& config = data.model.config;
  config.undecided.clear();
  config.ranking.weights = RankingWeights::none;
  config.train.stop = StopRule::loss;
  return data;
}

TEST_CASE("The estimate of a card's memory is at most 5% above the peak, in whichever stage that lies") {
  const std::string encoder = "text.pretrained=" CARL_SOURCE_DIR "/test/core/pretrained/bert";
  using Settings = std::vector<std::string>;
  const auto [preset, settings, threads,
              stage] = GENERATE_COPY(table<std::string, Settings, int, std::string>({
      {"default", {"text.encoder=gru+bag", "model.dim=128", "train.max_steps=3"}, 2, "the steps"},
      {"default",
       {"text.encoder=gru+bag", "model.dim=30", "train.walks_per_step=32", "train.max_steps=3"},
       16,
       "the steps"},
      {"fast", {"model.objective=hsg-sr", "model.dim=64"}, 4, "the steps"},
      {"fast", {"train.walks_per_step=1", "walks.length=4", "train.stop=never"}, 1, "the word vectors"},
      {"paper", {"model.dim=128", "train.max_steps=2", "words.epochs=1"}, 3, "the steps"},
      {"paper", {"model.objective=hsg", "negatives.count=3", "train.max_steps=3"}, 1, "the steps"},
      {"paper", {"train.walks_per_step=1", "walks.length=3", "negatives.pool=1"}, 1, "encoding"},
      {"paper", {"train.walks_per_step=1", "walks.length=2", "text.max_tokens=1"}, 1, "the word vectors"},
      {"deepwalk", {"model.dim=128"}, 2, "the steps"},
      {"metapath2vec", {}, 1, "the steps"},
      {"line", {}, 8, "the steps"},
      {"fast", {encoder, "train.walks_per_step=1", "walks.length=4"}, 1, "the pretrained encoder"},
      {"fast", {encoder, "model.dim=128", "train.walks_per_step=32", "train.max_steps=2"}, 16, "the steps"},
  }));
  CAPTURE(preset, settings, threads);
  const EmulatedRun run(small_data(preset, settings), threads);
  run.check_estimate();
  const bool peaks_in_steps = run.need.other_stage < run.need.backend_peak();
  CHECK((peaks_in_steps ? "the steps" : run.need.other_stage_name) == stage);
}

TEST_CASE("The estimate holds for random settings") {
  Random random(RandomKey{GENERATE(range<std::uint64_t>(0, 12))});
  const auto pick = [&](const std::string& key, const std::vector<std::string>& values) {
    return key + '=' + values[random.below(values.size())];
  };
  const std::vector<std::string> settings{pick("model.dim", {"6", "17", "48"}),
                                          pick("model.loss", {"softmax", "triplet"}),
                                          pick("text.encoder", {"bag", "gru", "gru+bag", "none"}),
                                          pick("words.source", {"svd", "word2vec"}),
                                          pick("words.train", {"true", "false"}),
                                          pick("walks.length", {"2", "9", "20"}),
                                          pick("negatives.pool", {"0", "4"}),
                                          pick("train.walks_per_step", {"1", "3", "12"}),
                                          "train.max_steps=4",
                                          "words.epochs=1"};
  CAPTURE(settings);
  const int threads = 1 + static_cast<int>(random.below(4));
  EmulatedRun(without_validation(small_data("default", settings)), threads).check_estimate();
  // Validation may choose settings that need less.
  const EmulatedRun validated(small_data("default", settings), threads);
  CHECK(validated.need.backend_peak() >= validated.seen.peak_bytes);
}

TEST_CASE("A few very long texts do not inflate the room for word2vec's batches") {
  const auto need_with = [](int repeats) {
    Index number = 0;
    const std::string papers = synthetic_papers({2000, 100, 3}, [&](Paper& paper) {
      const std::string words = std::exchange(paper.abstract, "") + ' ';
      for (int i = 0; number % 100 == 0 && i < repeats; ++i) paper.abstract += words;
      ++number;
      return true;
    });
    Reporter quiet;
    const std::unique_ptr<Backend> device(carl_create_backend({}));
    const TrainingData data = training_data_of(papers, small_config("paper"), quiet);
    return std::pair(word_vector_bytes({*device, 1, quiet}, data), most_values(data.texts, 20));
  };
  const Index without = need_with(0).first;
  const auto [with, tokens_of_long_texts] = need_with(50);
  // A batch of them all would take over two gradients for each of their tokens.
  CHECK(with - without < float_bytes(tokens_of_long_texts, 16));
}

TEST_CASE("No graph is captured twice, though the samplers are replaced") {
  const std::string preset = GENERATE("default", "fast", "paper");
  CAPTURE(preset);
  const EmulatedRun run(
      without_validation(small_data(
          preset, {"train.max_steps=60", "train.walks_per_step=2", "text.max_tokens=4", "words.epochs=1"},
          {600, 400, 3})),
      3);
  run.check_graphs();
}

TEST_CASE("Where no graph can be captured, a run goes on to the same vectors and says so") {
  const TrainingData data = small_data("fast", {"train.walks_per_step=2"});
  const EmulatedRun with_graphs(data, 1);
  const EmulatedFault fault("capture");
  const EmulatedRun without(data, 1);
  CHECK(with_graphs.seen.captures > 0);
  CHECK(without.seen.captures == 0);
  CHECK((without.model.vectors == with_graphs.model.vectors));
  CHECK_THAT(without.told.notes, Contains("without CUDA graphs"));
  CHECK_THAT(with_graphs.told.notes, !Contains("without CUDA graphs"));
}

TEST_CASE("The estimate and the graphs hold on real papers", "[.][real]") {
  Config config = small_config("default", {"data.before=1995", "train.max_steps=40"});
  config.data.papers = {real_data("vis/papers.jsonl.gz")};
  Reporter quiet;
  const EmulatedRun run(without_validation(read_training_data(config, 1, quiet)), 2);
  run.check_estimate();
  run.check_graphs();
}

}  // namespace
}  // namespace carl::test
