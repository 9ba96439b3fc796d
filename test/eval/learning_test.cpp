// The SVD and the finish give good vectors by themselves, so a trainer that learnt nothing could go
// unnoticed. These cases run the presets as shipped, beside the same presets with every learning rate at
// zero.
#include <regex>

#include "core/new_nodes/infer.h"
#include "test/eval/fixture.h"
#include "test/support/catch.h"

using namespace carl;
using namespace carl::eval;
using namespace carl::test;

namespace {

const std::vector<std::string> kNoLearning{"train.learning_rate=0", "train.word_rate=0",
                                           "train.encoder_rate=0"};

/// The same text in a second language, which shares no word with the first.
std::string translated(const std::string& text) {
  static const std::regex word("[A-Za-z]+");
  return std::regex_replace(text, word, "$&qa");
}

}  // namespace

TEST_CASE("training learns from the links which words mean the same") {
  const std::string preset = GENERATE("default", "fast");
  CAPTURE(preset);
  std::vector<std::string> titles;
  const std::string papers = synthetic_papers({1000, 400, 4}, [&](Paper& paper) {
    titles.push_back(paper.title);
    if (titles.size() % 2 == 0) {
      paper.title = translated(paper.title);
      paper.abstract = translated(paper.abstract);
    }
    return true;
  });
  // How much nearer a title is to its own translation than to that of the next title.
  const auto agreement = [&](const std::vector<std::string>& settings) {
    const Model model = train_on(papers, load_config({"", preset, settings}), 2);
    const auto backend = cpu();
    Recorder report;
    ModelIndex index(model);
    Embedder embedder({*backend, 1, report}, index);
    const auto embed = [&](const std::string& text) {
      return embedder.embed_text(text, model.text_types[0]);
    };
    double sum = 0;
    for (int i = 0; i < 200; ++i) {
      const std::vector<float> title = embed(titles[i]);
      sum += cosine(title, embed(translated(titles[i]))) - cosine(title, embed(translated(titles[i + 1])));
    }
    return sum / 200;
  };
  CHECK(std::abs(agreement(kNoLearning)) < 0.02);
  CHECK(agreement({}) > 0.1);
}

TEST_CASE_METHOD(Evaluation, "training improves the answers on real papers", "[.][real]") {
  const std::string preset = GENERATE("default", "fast");
  setup = {.papers = {real_data("hepth/papers.jsonl.gz")},
           .test = {.time = 1998, .tasks = {"link", "cocited", "cold"}}};
  machine.threads = 2;
  const Plan plan{.trials = {{"shipped", "", "shipped", preset, {}},
                             {"idle", "", "idle", preset, kNoLearning},
                             {"text", "", "text", preset, {"train.learning_rate=0"}}}};
  const Results results = run_plan(machine, setup, plan, 1, *this / "out");
  const auto gain_over = [&](int trial, const char* score) {
    return results.entries[0].runs[0].scores.at(score) - results.entries[trial].runs[0].scores.at(score);
  };
  for (const char* score : {"link_matched_hit@10", "cocited_matched_hit@10", "cold_matched_hit@10"}) {
    CAPTURE(preset, score);
    CHECK(gain_over(1, score) > 0.015);
  }
  // That key alone stops only the id embeddings, on which the authors depend.
  CHECK(gain_over(2, "link_matched_hit@10") > 0.015);
}
