// The ranking's fit.
#include <cmath>

#include "core/ranking/scorer_fit.h"
#include "core/search/judged_queries.h"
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

double plain_score(const Scorer& scorer, std::span<const float> features) {
  double score = 0;
  for (Index unit = 0; unit < scorer.weights.rows; ++unit) {
    const std::span<const float> weights = scorer.weights.row(unit);
    double sum = weights.back();
    for (std::size_t i = 0; i + 1 < weights.size(); ++i) sum += double{weights[i]} * features[i];
    score += unit == 0 ? sum : scorer.output[unit - 1] * std::max(sum, 0.0);
  }
  return score;
}

double plain_loss(const Scorer& scorer, const ExampleBatch& batch) {
  double loss = 0;
  for (Index begin = 0; const Index end : batch.ends) {
    const auto logit = [&](Index row) {
      return plain_score(scorer, batch.features.row(row)) + batch.offsets[row];
    };
    double sum = 0;
    for (Index row = begin; row < end; ++row) sum += std::exp(logit(row));
    for (; begin < end; ++begin) loss -= batch.targets[begin] * (logit(begin) - std::log(sum));
  }
  return loss;
}

}  // namespace

TEST_CASE("the scorer's gradient is that of finite differences") {
  Random random({1});
  ExampleBatch batch{uniform_matrix(23, 6, random), {}, uniform_matrix(1, 23, random).values, {1, 9, 23}};
  for (Index row = 0; row < 23; ++row) {
    batch.features.row(row).back() = 1;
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

TEST_CASE("a fit learns what no linear score can, and leaves the weight of a feature that it never sees") {
  Random random({2});
  std::vector<Example> examples(1500);
  const auto best_by = [](const Example& example, const auto& score) {
    Index best = 0;
    for (Index row = 0; row < 8; ++row)
      best = score(example.features.row(row)) > score(example.features.row(best)) ? row : best;
    return best;
  };
  for (Example& example : examples) {
    example = {uniform_matrix(8, 3, random), std::vector<float>(8), std::vector<float>(8)};
    for (Index row = 0; row < 8; ++row) {
      example.features.row(row)[0] = 50 + 20 * example.features.row(row)[0];
      example.features.row(row)[2] = 0;
    }
    example.targets[best_by(example, [](auto features) { return std::abs(features[0] - 50); })] = 1;
  }
  std::vector<const Example*> taught;
  for (const Example& example : std::span(examples).first(1300)) taught.push_back(&example);
  const Scorer scorer =
      fit_scorer(*cpu(), taught, std::vector{0.0F, 1.0F, 0.7F}, std::vector<float>(3, 100), {3});
  const Index right = std::ranges::count_if(std::span(examples).last(200), [&](const Example& example) {
    return example.targets[best_by(example, [&](auto features) { return plain_score(scorer, features); })] >
           0;
  });
  CHECK(right > 140);  // a linear score could get half
  CHECK(scorer.weights.row(0)[2] == Approx(0.7));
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

TEST_CASE("on papers that came after training, the learned ranking beats BM25 and cosine") {
  const SyntheticSize size{1800, 900, 5};
  const Config config =
      small_config("fast", {"model.dim=32", "train.max_steps=150", "train.walks_per_step=16"});
  const Model model =
      train_on(synthetic_papers(size, [](Paper& paper) { return *paper.year < 2014; }), config);
  Recorder report;
  TrainingData whole = training_data_of(synthetic_papers(size), config, report);
  Network later;
  static_cast<Topology&>(later) = whole.model;
  later.corpus = whole.corpus;
  for (Relation& relation : later.relations)
    std::erase_if(relation.edges.own(), [](const Edge& edge) { return edge.time < 2014; });

  const auto backend = cpu();
  Searcher searcher({*backend, 1, report}, model);
  QuerySettings settings{.fewest = 100};
  settings.most[static_cast<int>(Form::text)] = 400;
  const QuerySet set = judged_queries(searcher, later, settings).at(0);
  for (const TypeId type : {kAuthor, kPaper}) {
    const Judgements& list = *std::ranges::find(set.lists, type, &Judgements::type);
    const auto score = [&](Rank rank) {
      double sum = 0;
      searcher.search(set.queries, {.type = type, .rank = rank},
                      [&](const Query& query, const Answer& answer) {
                        std::vector<ScoredRow> rows;
                        rows.reserve(answer.matches.size());
                        for (const Hit& hit : answer.matches) rows.push_back({model.types.row_of(hit.node)});
                        const auto& relevant = list.rows[&query - set.queries.data()];
                        sum += relevant.empty() ? 0 : ndcg(rows, relevant);
                      });
      return sum;
    };
    CAPTURE(type);
    CHECK(score(Rank::learned) > 1.05 * std::max(score(Rank::bm25), score(Rank::cosine)));
  }
}
