// Scoring folders, writing the split, and whole comparisons.
#include <sys/wait.h>

#include <cmath>
#include <fstream>

#include "core/network/lookup.h"
#include "core/network/read_network.h"
#include "core/store/model_store.h"
#include "core/train/train.h"
#include "eval/test_files.h"
#include "kernels/loader.h"
#include "test/eval/fixture.h"
#include "test/support/catch.h"

using namespace carl;
using namespace carl::eval;
using namespace carl::test;
using namespace std::string_literals;
namespace fs = std::filesystem;

namespace {

struct Experiment : Evaluation {
  Model trained(const Config& settings) {
    return train({*cpu(), 1, told}, read_training_data(settings, 1, told));
  }

  Results run(const Plan& plan, Index seeds = 1) {
    told.notes.clear();
    return run_plan(machine, setup, plan, seeds, *this / "out");
  }

  Scores scores(const VectorFolders& folders) {
    return score_folders(machine, setup, folders).entries[0].runs[0].scores;
  }

  /// Writes what carl_infer would for one of the split's files.
  fs::path infer(const Model& model, const Config::Data& data, const std::string& name) {
    fs::create_directory(*this / name);
    KnownNodes known(model);
    const Network fresh = look_up(known, data, false, 1, told);
    for (const auto& [type, named] : embed({*cpu(), 1, told}, model, fresh, {}))
      write_named_vectors(*this / name, type, named.ids, named.vectors.values, named.vectors.cols);
    return *this / name;
  }
};

}  // namespace

TEST_CASE_METHOD(Experiment, "the written split gives the same model and the same scores") {
  use_synthetic_papers();
  const TestSet test = test_set();
  write_test_set(test, *this / "split", told);
  CHECK_THAT(input_error([&] { write_test_set(test, *this / "split", told); }),
             Contains("not an empty folder"));
  CHECK_THAT(read_file(*this / "split/new.jsonl"),
             Contains("abstract") && !Contains("authors") && !Contains("references"));
  const std::string questions = read_file(*this / "split/questions/link_matched.jsonl");
  const Ranking& first = test.rankings.front();
  const std::vector<std::string>& authors = test.split.past.nodes[0].ids;
  CHECK(std::ranges::count(questions, '\n') == std::ssize(first.queries));
  CHECK(questions.starts_with(R"({"query":")" + authors[first.queries[0]] + R"(","right":[")" +
                              authors[first.right[0][0]] + R"("],"rivals":[")" +
                              authors[first.negatives[0][0]]));

  const Model model = trained(config("fast", {"data.before=2007"}));
  Config written = config("fast", {});
  written.data.papers = {*this / "split/past.jsonl"};
  CHECK(trained(written).vectors == model.vectors);

  save_model(model, *this / "model");
  const Scores own = scores({*this / "model"});
  CHECK(own.size() == 16);
  fs::remove(*this / "model/model.yaml");  // now it is any folder of vectors
  CHECK(scores({*this / "model"}).size() == 10);
  const VectorFolders folders{*this / "model", infer(model, {{*this / "split/new.jsonl"}}, "new"),
                              infer(model, {{*this / "split/new_authors.jsonl"}}, "authors")};
  CHECK(scores(folders) == own);

  const auto error = [&] { return input_error([&] { scores(folders); }); };
  NamedVectors papers = read_named_vectors(*this / "new/paper.npy");
  const auto rewrite = [&](Index dim) {
    write_named_vectors(*this / "new", "paper", papers.ids,
                        std::span(papers.vectors.values).first(papers.ids.size() * dim), dim);
  };
  rewrite(8);
  CHECK_THAT(error(), Contains("have 8 values, and the others have 16"));
  const std::string lost = std::exchange(papers.ids[3], "other");
  rewrite(16);
  CHECK_THAT(error(),
             Contains("paper.npy has no vector for the paper '" + lost + "'; it lacks 1 of the 120"));
  papers.vectors.values[0] = NAN;
  rewrite(16);
  CHECK_THAT(error(), Contains(papers.ids[0]) && Contains("not finite"));
}

TEST_CASE_METHOD(Experiment, "the written split of tables reads back as the same network") {
  use_tables();
  setup.test.time = GENERATE(std::optional(2001.0), std::optional<double>());
  const TestSet test = test_set();
  write_test_set(test, *this / "split", told);
  const auto key = [&](Network network) {
    return run_key(make_training_data(config("fast", {}), std::move(network), told), *cpu());
  };
  const Config written = load_config({*this / "split/past.yaml", "fast", setup.sources.assignments});
  CHECK(key(read_network(written.data, {}, told)) == key(test.split.past));
  CHECK_THAT(read_file(*this / "split/past/shop.nodes.csv"), Contains(R"("A ""word1"", and more")"));

  const Model model = trained(written);
  save_model(model, *this / "model");
  const Scores own = scores({*this / "model"});
  CHECK(own.contains(setup.test.time ? "sells_new_shop_hit@10" : "sells_matched_hit@10"));
  if (setup.test.time)
    CHECK(scores({*this / "model", infer(model, load_config({*this / "split/new.yaml"}).data, "new")}) ==
          own);
  CHECK(run(comparison({"fast", "metapath2vec"})).entries.size() == 2);
  CHECK(read_run(*this / "out/runs/fast-0/result.json")->scores == own);
}

TEST_CASE_METHOD(Experiment, "a comparison trains as carl_train does, and only once") {
  use_synthetic_papers();
  const Results first = run(comparison({"hsg-sr-rw", "DeepWalk"}));
  const Model model =
      trained(config("paper", {"model.objective=hsg-sr", "walks.kind=random", "data.before=2007"}));
  CHECK(load_model(*this / "out/runs/hsg-sr-rw-0/model").vectors == model.vectors);
  CHECK(first.entries[0].runs[0].scores.contains("cold_hit@10"));
  CHECK(!first.entries[1].runs[0].scores.contains("cold_hit@10"));
  CHECK(first.entries[1].runs[0].scores.contains("new_author_hit@10"));
  CHECK_THAT(to_table(first), Contains("n/a") && Contains("deepwalk: the tasks of a new paper do not apply"));

  SECTION("asked again, or for more") {
    CHECK(to_json(run(comparison({"hsg-sr-rw", "deepwalk"}))) == to_json(first));
    const Results more = run(comparison({"deepwalk", "popularity"}), 2);
    CHECK_THAT(told.notes, Contains("deepwalk-0: finished earlier") && Contains("deepwalk-1: training"));
    const Spread spread = *more.entries[0].spread(more.measures[2]);
    CHECK(spread.values[0] != spread.values[1]);
    CHECK(*spread.deviation == Approx(std::abs(spread.values[0] - spread.values[1]) / std::sqrt(2)));
  }
  SECTION("a result that is cut short, or of other questions, is made again from the model") {
    write("out/runs/deepwalk-0/result.json", R"({"name": "deepw)");
    CHECK(to_json(run(comparison({"hsg-sr-rw", "deepwalk"}))) == to_json(first));
    setup.test.seed = 1;
    CHECK(run(comparison({"deepwalk"})).entries[0].runs[0].scores != first.entries[1].runs[0].scores);
    CHECK_THAT(told.notes, Contains("scoring the model that is there"));
  }
  SECTION("a model from carl_train is scored, with a note, if it is the run's") {
    fs::remove_all(*this / "out");
    RunKey origin = run_key(read_training_data(model.config, 1, told), *cpu());
    origin[kDeviceEntry] = "cuda";
    for (const char* name : {"hsg-sr-rw-0", "se-hsg-rw-0"})
      save_model(model, *this / "out/runs" / name / "model", key_text(origin));
    const Results results = run(comparison({"se-hsg-rw", "hsg-sr-rw"}));
    CHECK_THAT(told.warnings, Contains("model.objective was hsg-sr and is now se-hsg"));
    CHECK(results.entries[0].runs[0].seconds);
    CHECK(!results.entries[1].runs[0].seconds);
    CHECK(results.entries[1].runs[0].scores == first.entries[0].runs[0].scores);
    CHECK_THAT(to_table(results), Contains("\nhsg-sr-rw: a model was supplied"));
  }
  SECTION("a model that was extended, or that an earlier release's carl_eval trained, is not the run's") {
    const fs::path path = *this / "out/runs/hsg-sr-rw-0/model";
    fs::remove(path.parent_path() / "result.json");
    Model grown = model;
    grown.relations[1].edges.push_back(grown.relations[1].edges.front());
    const bool extended = GENERATE(false, true);
    save_model(extended ? grown : model, path, extended ? model_origin(path) : "carl_eval 1234 0.5");
    run(comparison({"hsg-sr-rw"}));
    CHECK_THAT(told.notes, Contains("hsg-sr-rw-0: training"));
  }
  SECTION("other texts or settings train anew, and the earlier run is kept") {
    use_synthetic_papers([](Paper& paper) { paper.abstract += " more"; });
    run(comparison({"hsg-sr-rw"}));
    CHECK_THAT(told.notes, Contains("hsg-sr-rw-0: training"));
    setup.sources.assignments.emplace_back("walks.window=2");
    run(comparison({"deepwalk"}));
    CHECK_THAT(told.notes, Contains("deepwalk-0: training"));
    setup.sources.assignments.pop_back();
    use_synthetic_papers();
    CHECK(run(comparison({"deepwalk"})).entries[0].runs[0].name == "deepwalk-0.earlier");
  }
}

TEST_CASE_METHOD(Experiment, "a method stays itself under a config that names an objective") {
  use_synthetic_papers();
  setup.sources.file = write("config.yaml", "model: {objective: se-hsg}\n");
  run(comparison({"line"}));
  CHECK(load_model(*this / "out/runs/line-0/model").config.model.objective == Objective::line);
  CHECK(comparison({}).trials.size() == 9);
  CHECK_THAT(input_error([] { comparison({"lsa"}); }), Contains("no method 'lsa'"));
}

TEST_CASE_METHOD(Experiment, "a sweep, and its report") {
  use_synthetic_papers([](Paper& paper) { paper.title = "<script>" + paper.title; });
  const Results results =
      run(sweep("fast", {"model.dim=8, 16", "data.since=2000,2002", "walks.metapaths=[APA,APPA]"}));
  REQUIRE(results.entries.size() == 6);
  CHECK(load_model(*this / "out/runs/model.dim=8-0/model").vectors.cols() == 8);
  CHECK(results.entries[2].runs[0].name == "model.dim=16-0");  // data.since=2000 changes nothing
  CHECK(results.entries[3].runs[0].scores != results.entries[2].runs[0].scores);
  CHECK(results.entries[4].label == "[APA,APPA]");
  CHECK_THAT(to_html(results), Contains("&#60;script&#62;") && !Contains("<script") && !Contains("http") &&
                                   Contains("The effect of model.dim") && Contains("<polyline") &&
                                   Contains("author → venue") && Contains("paper 200"));

  const auto error = [&](const std::string& values) {
    return input_error([&] { run(sweep("fast", {values})); });
  };
  CHECK_THAT(error("model.dim"), Contains("needs a key and its values"));
  CHECK_THAT(error("model.dim=4,x"), Contains("model.dim must be"));
  CHECK(!fs::exists(*this / "out/runs/model.dim=4-0"));
  CHECK_THAT(error("data.before=2008,2009"), Contains("cannot be swept"));
}

TEST_CASE_METHOD(Experiment, "the command") {
  use_synthetic_papers();
  std::string output;
  const auto carl_eval = [&](const std::string& arguments) {
    const std::string line =
        "cd '" + (*this / "").string() + "' && '" CARL_BIN_DIR "/carl_eval' " + arguments + " >output 2>&1";
    const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
    output = read_file(*this / "output");
    return WEXITSTATUS(status);
  };
  const std::string data = " --papers papers.jsonl --threads 1 --device cpu --split ";
  CHECK(carl_eval("compare --methods fast --seeds 1 --set train.max_steps=9 --set model.dim=8 --out out" +
                  data + "2007") == 0);
  CHECK_THAT(read_file(*this / "out/compare.html"), Contains("The spread over seeds"));
  CHECK(carl_eval("score out/runs/fast-0/model --json --method mean" + data + "2007") == 0);
  CHECK_THAT(output, Contains(R"("label":"popularity")") && Contains(R"("new_author_matched_hit@10":0.)"));
  CHECK(carl_eval("score out/runs/fast-0/model" + data + "2006") == 2);
  CHECK_THAT(output, Contains("saw the test years"));
  CHECK(carl_eval("scores") == 2);
  CHECK(carl_eval("--help") == 0);
  CHECK_THAT(output, Contains("sweep"));
}

TEST_CASE_METHOD(Experiment,
                 "work is reused on other threads, but not after the code or the device has changed") {
  use_synthetic_papers();
  const fs::path build = fs::path(CARL_BIN_DIR).parent_path();
  const std::string module = "lib/carl/" + cpu_modules().front() + ".so";
  const std::string library = "lib" / fs::read_symlink(build / "lib/libcarl.so");
  for (const std::string& file : {module, library, "lib/carl/cuda_emulated.so"s, "bin/carl_eval"s}) {
    fs::create_directories((*this / file).parent_path());
    fs::copy(build / file, *this / file);
  }
  const auto compare = [&](const std::string& flags) {
    const std::string line = "cd '" + (*this / "").string() +
                             "' && bin/carl_eval compare --papers papers.jsonl --split 2007 --tasks cold "
                             "--methods fast --seeds 1 --out out "
                             "--set train.max_steps=2 --set model.dim=4 --set train.walks_per_step=2 --set "
                             "walks.hubs=[] --set train.cpu_precision=fp32 >output 2>&1 " +
                             flags;
    REQUIRE(std::system(line.c_str()) == 0);  // NOLINT(bugprone-command-processor)
    return read_file(*this / "output");
  };
  CHECK_THAT(compare("--device cpu --threads 1"), Contains("fast-0: training"));
  CHECK_THAT(compare("--device cpu --threads 2"), Contains("fast-0: finished earlier"));
  for (const std::string& file : {module, library}) {
    std::ofstream(*this / file, std::ios::app) << "other code";
    CHECK_THAT(compare("--device cpu"), Contains("the code was") && Contains("fast-0: training"));
  }
  CHECK_THAT(compare("--device emulator"), Contains("the device was cpu") && Contains("fast-0: training"));
  CHECK_THAT(compare("--device cpu"), Contains("fast-0: finished earlier"));
}

TEST_CASE_METHOD(Evaluation, "the lists lead the results, for papers and for tables") {
  const bool papers = GENERATE(true, false);
  if (papers) {
    use_synthetic_papers();
  } else {
    use_tables();
    setup.test.time = 2001;
  }
  const Results results = run_plan(machine, setup, comparison({"fast", "deepwalk"}), 1, *this / "out");
  const Results lists = results.lists();
  const auto score = [&](const std::string& label, const std::string& key) {
    return std::ranges::find(lists.entries, label, &Entry::label)->runs.at(0).scores.at(key);
  };
  const std::string task = papers ? "paper_text_venue_appears_in" : "shop_text_kind_kind";
  REQUIRE(std::ranges::count(lists.entries, "counting", &Entry::label) == 1);
  REQUIRE(std::ranges::count(lists.entries, "BM25", &Entry::label) == 1);
  CHECK(score("fast", task + "_ndcg@10") > score("counting", task + "_ndcg@10"));
  if (!papers) CHECK(score("BM25", task + "_ndcg@10") == 1);  // one word tells a shop's kind
  CHECK(to_table(results).starts_with("list "));
  const std::string page = to_html(results);
  CHECK(page.find("<h2>The first ten results") == page.find("<h2>"));
}
