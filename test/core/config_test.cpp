
#include "test/catch.h"
#include "test/support.h"

using namespace carl;
using namespace carl::test;

TEST_CASE("keys override the preset, and --set overrides the file", "[config]") {
  const Folder folder;
  const auto file = folder.write("runs/a.yaml",
                                 "model: {objective: HSG_SR, dim: 64}\n"
                                 "preset: paper\n"
                                 "data:\n  papers: dblp.jsonl.gz\n  Before: 2001-07-02T12:00:00Z\n"
                                 "walks: {metapaths: [APA, [author, paper, author]]}\n"
                                 "train.max_steps: 2e4\n"
                                 "output: model\n");
  const Config config = load_config({file, "", {"model.dim=32", "data.features.paper=a: b.npy"}});
  CHECK(config.model.objective == Objective::hsg_sr);
  CHECK(config.model.dim == 32);
  CHECK(config.model.loss == Loss::triplet);
  CHECK(config.data.papers == std::vector{folder / "runs/dblp.jsonl.gz"});
  CHECK(config.data.before == 2001.5);
  CHECK(config.data.features.at("paper") == "a: b.npy");
  CHECK(config.walks.metapaths == std::vector<MetaPath>{{"A", "P", "A"}, {"author", "paper", "author"}});
  CHECK(config.train.max_steps == 20000);
  CHECK(config.output == folder / "runs/model");
  CHECK(load_config({file, "fast", {}}).model.loss == Loss::softmax);
  CHECK(load_config({file, "fast", {}}).model.dim == 64);
}

TEST_CASE("a saved config reads back as itself", "[config]") {
  const std::string preset =
      GENERATE("default", "fast", "paper", "deepwalk", "node2vec", "metapath2vec", "line");
  const std::string saved = to_yaml(load_config(
      {"",
       preset,
       {"data.papers=['/a #1.jsonl', /b]", "data.since=1999-03-01", "model.gamma=0.1234567890123"}}));
  CHECK(to_yaml(load_config({Folder().write("c.yaml", saved), "", {}})) == saved);
}

TEST_CASE("a bad config is an error with its file and line", "[config]") {
  const auto error = [](const std::string& yaml) {
    return input_error([&] { load_config({Folder().write("c.yaml", yaml), "", {}}); });
  };
  CHECK_THAT(error("model:\n  dim: 8\n  dimm: 8\n"),
             Contains("c.yaml:3: unknown key 'model.dimm'; did you mean 'model.dim'?"));
  CHECK_THAT(error("learning_rate: 1\n"), Contains("did you mean 'train.learning_rate'?"));
  CHECK_THAT(error("walk: {length: 3}\n"), Contains("did you mean 'walks'?"));
  CHECK_THAT(error("\nmodel: {dim: 0}\n"),
             Contains("c.yaml:2: model.dim must be a whole number from 2 to 1024, not 0"));
  CHECK_THAT(error("train: {max_steps: 20.000}\n"), Contains("must be a whole number"));
  CHECK_THAT(error("train:\n  learning_rate: 0,003\n"),
             Contains("c.yaml:2: train.learning_rate must be a number"));
  CHECK_THAT(error("train: {learning_rate: nan}\n"), Contains("must be a number"));
  CHECK_THAT(error("model: {dim: 8}\nmodel.dim: 9\n"), Contains("c.yaml:2: 'model.dim' is given twice"));
  CHECK_THAT(error("preset: quick\n"), Contains("c.yaml:1: preset must be one of"));
  CHECK_THAT(error("model: 3\n"), Contains("is a section"));
  CHECK_THAT(error("model:\n\tdim: 8\n"), Contains("c.yaml:2: YAML is indented with spaces"));
  CHECK_THAT(error("model: {dim: 8\n"), Contains("not valid YAML"));
  CHECK_THAT(error("# nothing\n"), Contains("c.yaml:1: the file is empty"));
  CHECK_THAT(input_error([] { load_config({"", "", {"model.dim"}}); }), Contains("key=value"));
}

TEST_CASE("the preset paper is the paper's setting", "[config]") {
  const Config paper = load_config({"", "paper", {}});
  CHECK(paper.model.objective == Objective::se_hsg);
  CHECK(paper.text.encoder == TextEncoder::gru);
  CHECK(paper.walks.kind == WalkKind::metapath);
  CHECK(std::tuple(paper.model.dim, paper.walks.per_node, paper.walks.length, paper.walks.window) ==
        std::tuple(128, 10, 30, 7));
  CHECK(std::tuple(paper.negatives.count, paper.negatives.power, paper.model.gamma) ==
        std::tuple(1, 0.75, 1.0));
  CHECK_FALSE(paper.words.train);
}

TEST_CASE("named presets are as they were released", "[config]") {
  const std::string preset = GENERATE("fast", "paper", "deepwalk", "node2vec", "metapath2vec", "line");
  const Config released = load_config({CARL_SOURCE_DIR "/test/core/presets/" + preset + ".yaml", "", {}});
  CHECK(to_yaml(load_config({"", preset, {}})) == to_yaml(released));
}

TEST_CASE("the reference page is the one that the keys give", "[config]") {
  INFO("Paste the output of carl_train --list-keys into docs/config.md");
  CHECK_THAT(read_file(CARL_SOURCE_DIR "/docs/config.md"), Contains(config_reference()));
}
