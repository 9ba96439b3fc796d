
#include "kernels/random.h"
#include "test/support/catch.h"
#include "test/support/support.h"

using namespace carl;
using namespace carl::test;

TEST_CASE("keys override the preset, and --set overrides the file") {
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

TEST_CASE("a saved config reads back as itself") {
  const std::string preset =
      GENERATE("default", "fast", "paper", "deepwalk", "node2vec", "metapath2vec", "line");
  const std::string saved = to_yaml(load_config(
      {"",
       preset,
       {"data.papers=['/a #1.jsonl', /b]", "data.since=1999-03-01", "model.gamma=0.1234567890123"}}));
  CHECK(to_yaml(load_config({Folder().write("c.yaml", saved), "", {}})) == saved);
}

TEST_CASE("names and paths with any characters are saved so that they read back") {
  std::vector<std::string> pieces{"a", "null", "---", "...", "é", "\u0085", "\u00A0", "\u2028", "\uFEFF"};
  for (int c = 0; c < 128; ++c) {
    if (std::isalnum(c) == 0) pieces.emplace_back(1, static_cast<char>(c));
  }
  Random random({1});
  for (int trial = 0; trial < 300; ++trial) {
    std::string text = pieces[trial % pieces.size()];
    while (random.below(2) == 0) text += pieces[random.below(pieces.size())];
    CAPTURE(text);
    Config config = load_config({});
    config.data.papers = {text, text};
    config.data.features = {{"paper", text}};
    config.words.file = text;
    const Config again = parse_config(to_yaml(config));
    if (text == "~" || text.starts_with("~/")) {
      CHECK(again.words.file == "./" + text);  // which is not the home folder
      continue;
    }
    CHECK(std::tie(again.data.papers, again.data.features, again.words.file) ==
          std::tie(config.data.papers, config.data.features, config.words.file));
  }
}

TEST_CASE("a bad config is an error with its file and line") {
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

TEST_CASE("tables are set like other keys, and are saved with them") {
  const Folder folder;
  const auto file = folder.write("c.yaml",
                                 "data:\n"
                                 "  nodes: {Film: {file: films.tsv, text: plot, time: Release year}}\n"
                                 "  edges.cast: {file: /cast.csv, from: film, to: 'null', columns: [a, b]}\n"
                                 "walks.metapaths: [[film, cast>, _, <cast, film], [_, _]]\n");
  const Config given = load_config({file, "", {"data.nodes.film.name=title", "data.nodes.tag={file: /t}"}});
  const Config saved = parse_config(to_yaml(given));
  for (const Config& config : {given, saved}) {
    REQUIRE(config.data.nodes.size() == 2);
    const auto& [type, films] = *config.data.nodes.begin();
    CHECK(std::tuple(type, films.file.at(0), films.name, films.time) ==
          std::tuple("Film", folder / "films.tsv", "title", "Release year"));
    CHECK(films.text == std::vector<std::string>{"plot"});
    CHECK(config.data.edges.at("cast").to == "null");
    CHECK(config.data.edges.at("cast").columns == std::vector<std::string>{"a", "b"});
    CHECK(config.walks.metapaths ==
          std::vector<MetaPath>{{"film", "cast>", "_", "<cast", "film"}, {"_", "_"}});
  }
  CHECK(load_config({CARL_SOURCE_DIR "/examples/movies.yaml", "", {}}).data.edges.size() == 2);
}

TEST_CASE("a bad table in a config, or a config past a limit, is an error that says so") {
  const auto repeat = [](int count, const std::function<std::string(std::string)>& part) {
    std::string text;
    for (int i = 0; i < count; ++i) text += part(std::to_string(i));
    return text;
  };
  const std::string doubling = repeat(40, [](const std::string& i) {
    const std::string next = std::to_string(std::stoi(i) + 1);
    return "k" + next + ": &a" + next + " [*a" + i + ", *a" + i + "]\n";
  });
  const auto [yaml, message] = GENERATE_COPY(table<std::string, std::string>({
      {"data.nodes:\n  film: {fil: x}",
       "config:2: unknown key 'data.nodes.film.fil'; did you mean 'data.nodes.film.file'?"},
      {"data: {edge: {}}", "did you mean 'data.edges'?"},
      {"data.nodes: {a/b: {file: x}}", "must be a name of up to 64 letters, digits and _, not a/b"},
      {"data.edges.r: {file: x, from: ../a, to: b}", "data.edges.r.from must be a name of"},
      {"data.nodes: {a: {id: x}, A: {id: y}}", "'data.nodes.a.id' is given twice"},
      {"data.nodes.a: {id: x}", "data.nodes.a needs a `file`"},
      {"data.edges.r: {file: x, from: a}", "data.edges.r needs `from` and `to`"},
      {"data.edges.r: {file: x, from: a, to: b, columns: [c]}", "needs two `columns`"},
      {"model:\u00A0\n  dim: 8", "no-break spaces"},
      {repeat(257, [](const std::string& i) { return "data.nodes.t" + i + ".file: x\n"; }),
       "config:257: data.nodes may have 256 entries at most"},
      {repeat(129,
              [](const std::string& i) {
                return "data.edges.r" + i + ": {file: x, from: a" + i + ", to: b" + i + "}\n";
              }),
       "256 node types at most"},
      {"a: " + std::string(32, '[') + std::string(32, ']'), "nested more than 32 levels"},
      {"k0: &a0 x\n" + doubling, "too many values"},
      {"model: &a {dim: *a}", "an alias stands inside its own anchor"},
      {",", "config:1: not valid YAML"},
      {"#" + std::string(1 << 20, 'x'), "1 MB at most"},
  }));
  CHECK_THAT(input_error([text = yaml] { parse_config(text); }), Contains(message));
}

TEST_CASE("the preset paper is the paper's setting") {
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

TEST_CASE("named presets are as they were released") {
  const std::string preset = GENERATE("paper", "deepwalk", "node2vec", "metapath2vec", "line");
  const Config released =
      load_config({CARL_SOURCE_DIR "/test/core/config/presets/" + preset + ".yaml", "", {}});
  CHECK(to_yaml(load_config({"", preset, {}})) == to_yaml(released));
}

TEST_CASE("fast is the default with less effort and no GRU") {
  Config fast = load_config({"", "fast", {"text.encoder=auto", "text.max_tokens=32", "train.effort=1"}});
  fast.preset = "default";
  CHECK(to_yaml(fast) == to_yaml(load_config({"", "default", {}})));
}

TEST_CASE("a key that the chosen setting ignores is named, and no other") {
  using Lines = std::vector<std::string>;
  for (const char* preset : {"default", "fast", "paper", "deepwalk", "node2vec", "metapath2vec", "line"})
    CHECK(ignored_keys(load_config({"", preset, {"model.dim=8"}})).empty());
  CHECK(ignored_keys(load_config({"", "fast", {"text.max_tokens=9", "text.bag_tokens=9"}})) ==
        Lines{"text.max_tokens has no effect, as text.encoder has no GRU"});
  CHECK(ignored_keys(load_config({"", "deepwalk", {"words.epochs=9", "model.gamma=2"}})).size() == 2);
}

TEST_CASE("one meta-path needs no inner brackets") {
  const auto paths = [](const std::string& value) {
    return load_config({"", "", {"walks.metapaths=" + value}}).walks.metapaths;
  };
  CHECK(paths("[user, film, user]") == paths("[[user, film, user]]"));
  CHECK(paths("[APA, APPA, APA]").value().size() == 3);
}

TEST_CASE("the reference page is the one that the keys give") {
  INFO("Paste the output of carl_train --list-keys into docs/reference/config.md");
  CHECK_THAT(read_file(CARL_SOURCE_DIR "/docs/reference/config.md"), Contains(config_reference()));
}
