#include "eval/classes.h"

#include <fmt/format.h>

#include "core/io/npy.h"
#include "core/ranking/logistic_regression.h"
#include "core/store/model_store.h"
#include "core/train/train.h"
#include "eval/cluster_scores.h"
#include "eval/f1.h"
#include "test/support/catch.h"
#include "test/support/shell.h"

using namespace carl;
using namespace carl::eval;
using namespace carl::test;

namespace {

/// Synthetic vectors of 90 shops. In `good` they lie near an axis for each of three classes, and in `noise`
/// anywhere.
struct Shops : Shell {
  Shops() {
    Random random(RandomKey{3});
    std::vector<std::string> ids(90);
    for (int i = 0; i < 90; ++i) ids[i] = fmt::format("s{}", i);
    for (const std::string name : {"good", "noise"}) {
      HostMatrix vectors = HostMatrix::zeros(90, 5);
      for (float& value : vectors.values) value = random.uniform() - 0.5F;
      for (int i = 0; i < 90 && name == "good"; ++i) vectors.row(i)[i % 3] += 3;
      std::filesystem::create_directory(*this / name);
      write_named_vectors(*this / name, "shop", ids, vectors.values, vectors.cols);
    }
  }

  /// `row` is a format for the shop's number, class and part.
  static std::string table(const std::string& header, const std::string& row) {
    std::string text = header;
    for (int i = 0; i < 90; ++i) {
      const char* const held_out = i < 30 ? "val" : "test";
      text += fmt::format(fmt::runtime(row), i, i % 3, i < 12 ? "train" : held_out);
    }
    return text;
  }

  int classes(const std::string& labels, const std::string& flags = "") {
    write("labels.csv", labels);
    return run("carl_eval classes good noise --labels labels.csv " + flags);
  }
};

}  // namespace

TEST_CASE(
    "the multinomial loss has the gradient of finite differences, and the fit ends where that is zero") {
  Random random(RandomKey{GENERATE(1U, 2U, 3U)});
  const auto draw = [&] { return 2.0 * random.uniform() - 1; };
  const Eigen::MatrixXd examples = Eigen::MatrixXd::NullaryExpr(40, 4, draw);
  std::vector<int> classes(40);
  for (int& number : classes) number = static_cast<int>(random.below(3));
  const LogisticRegression<Eigen::MatrixXd> problem{examples, classes, 3, 10};
  const Eigen::MatrixXd weights = Eigen::MatrixXd::NullaryExpr(5, 3, draw);
  Eigen::MatrixXd gradient, unused;
  CHECK(problem.loss(0 * weights, unused) == Approx(10 * 40 * std::log(3)));
  problem.loss(weights, gradient);
  for (Eigen::Index i = 0; i < weights.size(); ++i) {
    Eigen::MatrixXd nudge = 0 * weights;
    nudge(i) = 1e-6;
    const double slope =
        (problem.loss(weights + nudge, unused) - problem.loss(weights - nudge, unused)) / 2e-6;
    CHECK(gradient(i) == Approx(slope).margin(1e-5));
  }
  problem.loss(problem.fit(), gradient);
  CHECK(gradient.norm() < 0.05);
}

TEST_CASE("F1, NMI and ARI are those of scikit-learn") {
  const std::vector right{0, 0, 0, 1, 1, 1, 2, 2, 2, 2};
  const std::vector guessed{0, 0, 1, 1, 1, 3, 2, 2, 0, 2};
  CHECK(f1_of(right, guessed).macro == Approx(0.5476190));
  CHECK(f1_of(right, guessed).micro == Approx(0.7));
  CHECK(score_clusters(right, guessed).nmi == Approx(0.5884892));
  CHECK(score_clusters(right, guessed).ari == Approx(0.3209877));
  CHECK(score_clusters(right, right).nmi == Approx(1));
  CHECK(score_clusters(right, std::vector(10, 0)).nmi == Approx(0).margin(1e-12));
}

TEST_CASE("k-means leaves each point nearest to its own cluster's mean, on any number of threads") {
  Random random(RandomKey{GENERATE(1U, 2U, 3U)});
  HostMatrix points = HostMatrix::zeros(60, 1);
  for (float& value : points.values) value = random.uniform();
  const std::vector<int> found = tightest_clusters(points, 4, RandomKey{1}, 1);
  CHECK(tightest_clusters(points, 4, RandomKey{1}, 3) == found);
  std::array<double, 4> means{};
  for (int i = 0; i < 60; ++i) means[found[i]] += points.values[i] / std::ranges::count(found, found[i]);
  for (int i = 0; i < 60; ++i) {
    const auto distance = [&](double mean) { return std::abs(mean - points.values[i]); };
    CHECK(std::ranges::min_element(means, {}, distance) - means.begin() == found[i]);
  }
  CHECK(tightest_clusters(HostMatrix::zeros(3, 2), 3, RandomKey{1}, 1).size() == 3);
}

TEST_CASE_METHOD(Shops, "classes tells good vectors from noise") {
  const bool parts = GENERATE(true, false);
  const std::string labels =
      parts ? table("id,class,part\n", "s{},c{},{}\n") : table("id,class\n", "s{},c{}\n");
  Reporter quiet;
  const Results results = score_classes(std::vector<ClassedVectors>{{*this / "good"}, {*this / "noise"}},
                                        {{write("labels", labels), "shop"}}, 2, quiet);
  CHECK(results.measures.front().questions == (parts ? 60 : 81));
  for (const Measure& measure : results.measures) {
    CHECK(results.entries[0].runs[0].scores.at(measure.key()) == Approx(1));
    CHECK(results.entries[1].runs[0].scores.at(measure.key()) < 0.5);
  }
  CHECK(results.entries[2].runs[0].scores.at("shop_macro_f1") == Approx(1.0 / 6));
}

TEST_CASE_METHOD(Shops, "a table of labels gives the same scores however it is saved") {
  REQUIRE(classes(table("type,id,class,part\n", "shop,s{},{},{}\n")) == 0);
  const std::string clean = out;
  CHECK_THAT(clean, Contains("shop_macro_f1") && Contains("learns from 12 nodes"));
  const auto [labels, flags] = GENERATE(Catch::Generators::table<std::string, std::string>({
      {table("Our shops\r\n\r\nSplit;Label;ID\r\n", "{2};C{1};s{0}\r\n;;\r\n"), "--type Shop"},
      {table("shop\tkind\tpart\n", "s{}\tc{}\t{}\n") + "s0\tC0\tTRAIN\ns90\tNA\t\n",
       "--type shop --column kind"},
      {table("type,id,class,part\nmall,m1,c0,test\n", "SHOP,s{},c{},{}\n"), "--type shop --threads 1"},
      {table("id,class,part\n", "s{},{}.0,{}\n") + "s0,0,train\n", "--type shop"},
  }));
  REQUIRE(classes(labels, flags) == 0);
  CHECK(out == clean);
}

TEST_CASE_METHOD(Shops, "--train draws the parts, whatever the table's own column holds") {
  REQUIRE(classes(table("id,class,split\n", "s{0},c{1},fold {1}\n") + "s90,None,\n",
                  "--type shop --train 50") == 0);
  CHECK_THAT(out, Contains("learns from 45 nodes, in each of 10 draws"));
  CHECK_THAT(err, Contains("3 classes: 'c0', 'c1', 'c2'") && Contains("'None' stands for no class"));
}

TEST_CASE_METHOD(Shops, "bad labels are refused with their cause") {
  const std::string rows = table("type,id,class,part\n", "shop,s{},c{},{}\n");
  std::string too_many = "type,id,class\n";
  for (int i = 0; i <= kMaxClasses; ++i) too_many += fmt::format("shop,s{0},{0}\n", i);
  const auto [labels, cause] = GENERATE_COPY(Catch::Generators::table<std::string, std::string>({
      {"name,kind\n", "labels.csv:1: a table of labels needs a header"},
      {"id,class\ns1,a\n", "--type"},
      {"type,id,class,class\n", "more than one column 'class'"},
      {"type,id,class\n", "no row gives a class"},
      {"type,id,class\nshop,s1,a\nshop,s2,A\n", "in 1 class: 'a'"},
      {too_many, "in 1001 classes"},
      {"type,id,class\nshop,s1,a\nshop,s2,b\n", "twice as many nodes"},
      {table("type,id,class,part\n", "shop,s{},c{},test\n"), "no shop has the part train"},
      {"type,id,class\nmall,s1,a\nmall,s2,b\nmall,s3,b\nmall,s4,a\n", "has no file mall.npy"},
      {rows + "shop,s99,c0,test\n", "labels.csv:92: good has no shop with the id 's99'"},
      {rows + "shop,s0,c1,train\n", "labels.csv:92: 's0' has another class on line 2"},
      {rows + "shop,s0,c0,test\n", "another part"},
      {rows + "shop,s0,c0,exam\n", "not 'exam'"},
      {rows + "shop,,c0,test\n", "labels.csv:92: the row has no id"},
  }));
  CHECK(classes(labels) == 2);
  CHECK_THAT(err, Contains(cause));
}

TEST_CASE("the default reaches its targets on the public networks with classes", "[.][real]") {
  const auto [name, f1, nmi] = GENERATE(table<std::string, double, double>(
      {{"acm", 0.9, 0.65}, {"aminer", 0.715, 0.37}, {"academic", 0.98, 0.9}}));
  CAPTURE(name);
  const Folder folder;
  Reporter quiet;
  const auto backend = cpu(2);
  constexpr int kSeeds = 3;
  Config config = load_config({real_data("classes/" + name + "/carl.yaml"), "", {"ranking.weights=none"}});
  std::vector<ClassedVectors> models;
  for (; config.train.seed < kSeeds; ++config.train.seed) {
    save_model(train({*backend, 2, quiet}, read_training_data(config, 2, quiet)),
               models.emplace_back(ClassedVectors{folder / std::to_string(config.train.seed)}).path);
  }
  const Results results =
      score_classes(models, {{real_data("classes/" + name + "/labels.tsv.gz")}}, 2, quiet);
  const auto mean = [&](int measure) {
    double sum = 0;
    for (int seed = 0; seed < kSeeds; ++seed)
      sum += results.entries[seed].runs[0].scores.at(results.measures[measure].key());
    return sum / kSeeds;
  };
  CHECK(mean(0) >= f1);
  CHECK(mean(2) >= nmi);
}
