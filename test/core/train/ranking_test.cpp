// The ranking's fit, and the part of the data that it is fitted on.
#include <cmath>
#include <set>

#include "core/train/rehearsal.h"
#include "core/train/scorer_fit.h"
#include "core/train/train.h"
#include "test/support/catch.h"
#include "test/support/support.h"
#include "test/support/types.h"

using namespace carl;
using namespace carl::test;

namespace {

HostMatrix uniform_matrix(Index rows, Index cols, Random& random) {
  HostMatrix matrix = HostMatrix::zeros(rows, cols);
  for (float& value : matrix.values) value = 2 * random.uniform() - 1;
  return matrix;
}

double plain_score(const Scorer& scorer, std::span<const float> signals) {
  double score = 0;
  for (Index unit = 0; unit < scorer.weights.rows; ++unit) {
    const std::span<const float> weights = scorer.weights.row(unit);
    double sum = weights.back();
    for (std::size_t i = 0; i + 1 < weights.size(); ++i) sum += double{weights[i]} * signals[i];
    score += unit == 0 ? sum : scorer.output[unit - 1] * std::max(sum, 0.0);
  }
  return score;
}

double plain_loss(const Scorer& scorer, const ExampleBatch& batch) {
  double loss = 0;
  for (Index begin = 0; const Index end : batch.ends) {
    const auto logit = [&](Index row) {
      return plain_score(scorer, batch.signals.row(row)) + batch.offsets[row];
    };
    double sum = 0;
    for (Index row = begin; row < end; ++row) sum += std::exp(logit(row));
    for (; begin < end; ++begin) loss -= batch.targets[begin] * (logit(begin) - std::log(sum));
  }
  return loss;
}

std::set<std::string> edge_names(const Topology& network) {
  std::set<std::string> names;
  for (const Relation& relation : network.relations) {
    for (const Edge& edge : relation.edges)
      names.insert(network.nodes[relation.from].ids[edge.from] + relation.name +
                   network.nodes[relation.to].ids[edge.to]);
  }
  return names;
}

}  // namespace

TEST_CASE("the scorer's gradient is that of finite differences") {
  Random random({1});
  ExampleBatch batch{uniform_matrix(23, 6, random), {}, uniform_matrix(1, 23, random).values, {1, 9, 23}};
  for (Index row = 0; row < 23; ++row) {
    batch.signals.row(row).back() = 1;
    batch.targets.push_back(row % 4 == 0 ? random.uniform() : 0);
  }
  Scorer scorer{{}, uniform_matrix(4, 6, random), uniform_matrix(1, 3, random).values};
  Scorer gradient;
  CHECK(scorer_loss(*cpu(), scorer, batch, gradient) == Approx(plain_loss(scorer, batch)).epsilon(1e-5));
  const auto check = [&](std::vector<float>& values, const std::vector<float>& slopes) {
    constexpr float kStep = 0x1p-13F;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const float kept = values[i];
      values[i] = kept + kStep;
      const double above = plain_loss(scorer, batch);
      values[i] = kept - kStep;
      CHECK(slopes[i] == Approx((above - plain_loss(scorer, batch)) / (2 * kStep)).margin(2e-3));
      values[i] = kept;
    }
  };
  check(scorer.weights.values, gradient.weights.values);
  check(scorer.output, gradient.output);
}

TEST_CASE("a fit learns what no linear score can, and leaves the weight of a signal that it never sees") {
  Random random({2});
  std::vector<Example> examples(1500);
  const auto best_by = [](const Example& example, const auto& score) {
    Index best = 0;
    for (Index row = 0; row < 8; ++row)
      best = score(example.signals.row(row)) > score(example.signals.row(best)) ? row : best;
    return best;
  };
  for (Example& example : examples) {
    example = {uniform_matrix(8, 3, random), std::vector<float>(8), std::vector<float>(8)};
    for (Index row = 0; row < 8; ++row) {
      example.signals.row(row)[0] = 50 + 20 * example.signals.row(row)[0];
      example.signals.row(row)[2] = 0;
    }
    example.targets[best_by(example, [](auto signals) { return std::abs(signals[0] - 50); })] = 1;
  }
  const Scorer scorer = fit_scorer(*cpu(), std::span(examples).first(1300), std::vector{0.0F, 1.0F, 0.7F},
                                   std::vector<float>(3, 100), {3});
  const Index right = std::ranges::count_if(std::span(examples).last(200), [&](const Example& example) {
    return example.targets[best_by(example, [&](auto signals) { return plain_score(scorer, signals); })] > 0;
  });
  CHECK(right > 140);  // a linear score could get half
  CHECK(scorer.weights.row(0)[2] == Approx(0.7));
}

TEST_CASE("a rehearsal's past has no node, edge, word or outside work of its later part") {
  const bool dated = GENERATE(true, false);
  const std::string papers = synthetic_papers({400, 300, 4}, [&](Paper& paper) {
    paper.abstract += " own" + std::to_string(std::hash<std::string>{}(paper.id));
    paper.references.push_back("work" + std::to_string(std::hash<std::string>{}(paper.id) % 150));
    if (!dated) paper.year.reset();
    return true;
  });
  Reporter quiet;
  TrainingData data = training_data_of(papers, small_config("fast", {"ranking.weights=built-in"}), quiet);
  const Corpus corpus = data.corpus;
  const Model model = train({*cpu(), 1, quiet}, std::move(data));
  auto [past, later, start] = make_rehearsal(model, corpus);
  REQUIRE(start.has_value() == dated);

  const NodeSet& old = past.nodes[kPaper];
  CHECK(old.ids.size() > 200);
  CHECK(old.ids.size() < 370);
  for (const float time : old.times) CHECK((dated ? time < *start : std::isnan(time)));
  CHECK(std::ranges::count_if(past.corpus.words, [](const std::string& word) {
          return word.starts_with("own");
        }) == std::ssize(old.ids));
  std::vector<int> cited(past.outside.works.ids.size());
  for (const Edge& edge : past.outside.citations.edges) ++cited.at(edge.to);
  CHECK(std::ranges::min(cited) == 2);

  std::set<std::string> edges = edge_names(past);
  for (const std::string& edge : edge_names(later)) CHECK(edges.insert(edge).second);
  std::set<std::string> all = edge_names(model);
  for (auto* names : {&edges, &all})
    std::erase_if(*names,
                  [](const std::string& name) { return name.find("cites_outside") != std::string::npos; });
  CHECK(edges == all);
}

TEST_CASE("the fit is reported, and is the same for any number of threads") {
  const std::string papers = synthetic_papers({900, 700, 5});
  Recorder report;
  const Model one = train({*cpu(), 1, report}, training_data_of(papers, small_config("fast"), report));
  CHECK_THAT(report.notes, Contains("learned  cosine    BM25") && Contains("a text to author"));
  const Model three = train_on(papers, small_config("fast"), 3);
  REQUIRE(one.scorers.size() == three.scorers.size());
  for (const auto& [kind, scorer] : one.scorers) CHECK(scorer.weights == three.scorers.at(kind).weights);

  const Model tiny = train({*cpu(), 1, report},
                           training_data_of(synthetic_papers({30, 20, 2}), small_config("fast"), report));
  CHECK(tiny.scorers.empty());
  CHECK_THAT(report.notes, Contains("built-in weights"));
}
