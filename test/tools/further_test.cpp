// carl_train --from, as a user runs it.
#include "core/io/npy.h"
#include "core/model/news.h"
#include "core/store/model_store.h"
#include "test/support/catch.h"
#include "test/support/files.h"
#include "test/support/shell.h"

using namespace carl;
using namespace carl::test;

namespace {

/// 300 papers, and 100 later ones of which half have a word of their own.
struct Growing : Shell {
  static constexpr SyntheticSize kPapers{400, 250, 2};

  static int number_of(const Paper& paper) { return std::stoi(paper.id.substr(paper.id.find('-') + 1)); }

  Growing() {
    write("old.jsonl", synthetic_papers(kPapers, [](Paper& paper) { return number_of(paper) < 300; }));
    write("new.jsonl", synthetic_papers(kPapers, [](Paper& paper) {
            if (number_of(paper) % 2 == 0) paper.title += " neologism";
            return number_of(paper) >= 300;
          }));
  }

  void train_first(const std::string& flags) {
    REQUIRE(run("carl_train --papers old.jsonl --out first --set model.dim=16 --set train.max_steps=150 "
                "--set ranking.weights=none " +
                flags) == 0);
  }
  [[nodiscard]] Model model(const std::string& name) const { return load_model(*this / name); }
};

/// Of the old rows of a type, the mean cosine between two models.
double alignment(const Model& old, const Model& grown, TypeId type) {
  double sum = 0;
  for (Row row{}; row < old.types.count(type); ++row)
    sum += cosine(old.vectors.row(old.types.node(type, row)), grown.vectors.row(grown.types.node(type, row)));
  return sum / old.types.count(type);
}

}  // namespace

TEST_CASE_METHOD(Growing, "further training learns new words and nodes, and keeps the old ones in line") {
  const std::string flags =
      GENERATE("--preset fast", "--set text.max_tokens=8", "--set model.objective=hsg",
               "--preset paper --set text.max_tokens=8 --set words.epochs=1 --set model.objective=hsg-sr",
               "--preset fast --encoder " CARL_SOURCE_DIR "/test/core/pretrained/bert");
  CAPTURE(flags);
  train_first(flags);
  REQUIRE(run("carl_train --from first --papers new.jsonl --out second --set train.max_steps=40") == 0);
  CHECK(err.find("warning") == std::string::npos);
  const Model first = model("first");
  const Model second = model("second");
  CHECK(second.types.count(1) == 400);
  CHECK(second.steps == first.steps + 40);
  CHECK(to_yaml(second.config) == to_yaml(first.config));
  CHECK(News(second).edges + News(second).nodes == 0);
  for (const TypeId type : {0, 1}) {
    CHECK(std::ranges::equal(first.nodes[type].ids,
                             std::span(second.nodes[type].ids).first(first.types.count(type))));
    const double kept = alignment(first, second, type);
    CHECK((kept > 0.85 && kept < 0.99999));
    CHECK_THAT(out, Contains(fmt::format("  {:<37}{:>7.3f}", first.types.name(type), kept)));
  }
  if (first.text_types.empty()) return;
  CHECK(run("carl_infer first --text neologism") == (first.pretrained ? 0 : 2));
  CHECK(run("carl_infer second --text neologism") == 0);
}

TEST_CASE_METHOD(Growing,
                 "with a rate of nearly nothing, further training leaves every trained vector where it was") {
  train_first(GENERATE("--set text.max_tokens=8", "--set model.objective=hsg"));
  REQUIRE(run("carl_train --from first --out second --set train.max_steps=1 --set train.learning_rate=1e-8 "
              "--set train.word_rate=1e-8 --set train.encoder_rate=1e-8") == 0);
  const Model first = model("first");
  const Model second = model("second");
  CHECK(second.vocabulary.words == first.vocabulary.words);
  for (TypeId type = 0; type < first.types.size(); ++type) CHECK(alignment(first, second, type) > 0.9999);
}

TEST_CASE_METHOD(Growing,
                 "further training tells how far vectors are from the last run's and from the first") {
  train_first("--preset fast");
  REQUIRE(run("carl_train --from first --papers new.jsonl --out second --set train.max_steps=40") == 0);
  REQUIRE(run("carl_train --from second --out third --set train.max_steps=40") == 0);
  const std::size_t heading = out.find("and to those of the first training");
  REQUIRE(heading != std::string::npos);
  const auto line = [&](const std::string& earlier) {
    return fmt::format("  {:<37}{:>7.3f}", "paper", alignment(model(earlier), model("third"), 1));
  };
  CHECK(line("first") != line("second"));
  CHECK_THAT(out.substr(0, heading), Contains(line("second")));
  CHECK_THAT(out.substr(heading), Contains(line("first")));
}

TEST_CASE_METHOD(Growing, "--extend says when training is due, and --from takes what it added") {
  train_first("--preset fast");
  write("one.jsonl", synthetic_papers(kPapers, [](Paper& paper) { return number_of(paper) == 300; }));
  REQUIRE(run("carl_infer first --papers one.jsonl --extend little") == 0);
  CHECK_THAT(out, !Contains("--from"));
  REQUIRE(run("carl_infer first --papers new.jsonl --extend model") == 0);
  CHECK_THAT(out, Contains("carl_train --from"));
  REQUIRE(run("carl_train --from model --out model") == 0);
  REQUIRE(run("carl_train --from first --papers new.jsonl --out direct --threads 1") == 0);
  check_same_files(*this / "model", *this / "direct");

  // The same records again, as from a job that runs every night.
  REQUIRE(run("carl_train --from model --papers old.jsonl new.jsonl --out model") == 0);
  CHECK_THAT(out, Contains("stay as they are"));
  check_same_files(*this / "model", *this / "direct");
  REQUIRE(run("carl_train --from first --papers new.jsonl --out direct --resume") == 0);
  CHECK_THAT(out, Contains("finished already"));
  CHECK(run("carl_train --papers old.jsonl --out model --preset fast") == 2);
  CHECK_THAT(err, Contains("would lose 100 of its 400 papers"));
}

TEST_CASE_METHOD(Growing, "new edges between old nodes are remembered, and draw the walks") {
  std::string ring = "source,target\n";
  for (int node = 0; node < 200; ++node) ring += fmt::format("n{},n{}\n", node, (node + 1) % 200);
  write("ring.csv", ring);
  write("chords.csv", "source,target\nn0,n100\nn1,n101\n");
  for (const std::string name : {"ring", "chords"})
    write(name + ".yaml", "data: {edges: {knows: {file: " + name + ".csv, from: person, to: person}}}\n");
  REQUIRE(run("carl_train ring.yaml --out first --set model.dim=16 --set ranking.weights=none") == 0);
  REQUIRE(run("carl_infer first --data chords.yaml --extend extended") == 0);
  const News news(model("extended"));
  CHECK((news.nodes == 0 && news.edges == 2));
  CHECK(std::ranges::count(news.changes, 1.0F / 3) == 4);
  REQUIRE(run("carl_train --from extended --out second --set train.max_steps=200") == 0);
  const auto across = [](const Model& each) { return cosine(each.vectors.row(0), each.vectors.row(100)); };
  CHECK(across(model("second")) > across(model("first")) + 0.3);
}

TEST_CASE_METHOD(Growing, "further training asks for the features of old and new nodes") {
  const auto write_features = [&](const std::string& name, int first, int end) {
    std::vector<std::string> ids;
    std::vector<float> values;
    for (int paper = first; paper < end; ++paper) {
      ids.push_back("synthetic-" + std::to_string(paper));
      values.insert(values.end(), {static_cast<float>(paper % 7), static_cast<float>(paper % 3)});
    }
    write_named_vectors(*this / "", name, ids, values, 2);
  };
  write_features("old", 0, 300);
  write_features("most", 10, 400);
  write_features("all", 0, 400);
  train_first("--preset fast --set data.features.paper=old.npy");
  const std::string command =
      "carl_train --from first --papers new.jsonl --out second --set train.max_steps=5";
  CHECK(run(command) == 2);
  CHECK_THAT(err, Contains("none of the new nodes") && Contains("--set data.features.paper="));
  CHECK(run(command + " --set data.features.paper=most.npy") == 2);
  CHECK_THAT(err, Contains("only 290 of the old nodes"));
  std::filesystem::remove(*this / "old.npy");
  CHECK(run(command) == 2);
  CHECK_THAT(err, Contains("old.npy is not there"));
  REQUIRE(run(command + " --set data.features.paper=all.npy") == 0);
  CHECK(model("second").features[0].shift == model("first").features[0].shift);
  CHECK(alignment(model("first"), model("second"), 1) > 0.9);
}

TEST_CASE_METHOD(Growing, "a model that holds too little, and settings that a model fixes, are refused") {
  for (const std::string stored : {"format_1/model", "format_2"}) {
    CHECK(run("carl_train --out second --from " CARL_SOURCE_DIR "/test/core/store/" + stored) == 2);
    CHECK_THAT(err, Contains("kept no texts"));
  }
  train_first("--preset deepwalk");
  CHECK(run("carl_train --from first --papers new.jsonl --out second") == 2);
  CHECK_THAT(err, Contains("skip-gram"));
  train_first("--preset fast");
  for (const char* flags :
       {"--set model.dim=32", "--preset paper", "--set train.stop=never", "--encoder other"}) {
    CHECK(run(std::string("carl_train --from first --papers new.jsonl --out second ") + flags) == 2);
    CHECK_THAT(err, Contains("which --from cannot change"));
  }
  CHECK_FALSE(std::filesystem::exists(*this / "second"));
  CHECK(run("carl_train --from first --out second --set data.before=1990 --set train.max_steps=5") == 2);
  CHECK_THAT(err, Contains("apply to new records"));
  CHECK(run("carl_train --from '' --papers new.jsonl --out second") == 2);
  // The config of the first training, with more files.
  write("run.yaml",
        "preset: fast\nmodel: {dim: 16}\nwalks: {hubs: auto}\ndata: {papers: [old.jsonl, new.jsonl]}\n");
  CHECK(run("carl_train run.yaml --from first --out second --dry-run") == 0);
  CHECK_THAT(out, Contains("New to training"));
}

TEST_CASE_METHOD(Growing,
                 "a small change takes few steps, and a number of steps is taken once under --resume") {
  train_first("--preset fast --set train.stop=never");
  write("one.jsonl", synthetic_papers(kPapers, [](Paper& paper) { return number_of(paper) == 300; }));
  REQUIRE(run("carl_train --from first --papers one.jsonl --out second") == 0);
  CHECK(model("second").steps < 150 + 20);
  for (int times = 0; times < 2; ++times) {
    REQUIRE(run("carl_train --from first --out first --set train.max_steps=150 --resume") == 0);
    CHECK(model("first").steps == 300);
  }
}

TEST_CASE_METHOD(Growing, "a work that an old and a new record cite becomes a node") {
  const auto citing = [](int first, int end) {
    return synthetic_papers(kPapers, [=](Paper& paper) {
      const int number = number_of(paper);
      if (number < 2) paper.references.emplace_back("10.1000/twice-before");
      if (number == 5 || number == 305) paper.references.emplace_back("10.1000/once-before");
      return number >= first && number < end;
    });
  };
  write("old.jsonl", citing(0, 300));
  write("new.jsonl", citing(300, 400));
  train_first("--preset fast");
  REQUIRE(run("carl_train --from first --papers new.jsonl --out second") == 0);
  REQUIRE(run("carl_infer second --papers old.jsonl new.jsonl --extend third") == 0);
  CHECK(model("first").relations.back().edges.size() == 2);
  for (const char* name : {"second", "third"}) CHECK(model(name).relations.back().edges.size() == 4);
}

TEST_CASE_METHOD(Growing, "further training goes on when every outside work has got its own record") {
  write("old.jsonl", synthetic_papers({900, 500, 2}, [](Paper& paper) {
          paper.references.push_back(fmt::format("classic-{}", number_of(paper) % 3));
          return true;
        }));
  std::string classics;
  for (int i = 0; i < 3; ++i)
    classics += fmt::format(R"({{"id": "classic-{0}", "title": "Classic {0}", "year": 2000}})", i) + '\n';
  write("new.jsonl", classics);
  train_first("--preset fast --set ranking.weights=fitted");
  const Model first = model("first");
  REQUIRE(std::ranges::any_of(first.scorers, [&](const auto& one) { return one.first.to == first.outside; }));
  REQUIRE(run("carl_train --from first --papers new.jsonl --out second") == 0);
  CHECK(model("second").nodes.back().ids.empty());
  CHECK(model("second").nodes.back().alias_rows.size() == 3);
  CHECK_FALSE(model("second").scorers.empty());
}
