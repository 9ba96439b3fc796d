#include "eval/score.h"

#include <fmt/format.h>

#include <array>
#include <numeric>

#include "core/model/vector_math.h"
#include "eval/classifier.h"
#include "eval/random.h"
#include "sampler/parallel.h"

namespace carl::eval {
namespace {

constexpr Index kGrain = 512;  // questions

std::string score_name(const Ranking& ranking, int cutoff) {
  return fmt::format("{}_{}@{}", ranking.name, ranking.measure, cutoff);
}

/// The place of each relevant node of a question, from 0.
template <class Liking>
std::vector<Index> places(const Ranking& ranking, Index question, const Liking& liking) {
  const Row query = ranking.queries[question];
  std::vector<float> right;
  for (const Row answer : ranking.right[question]) right.push_back(liking(query, answer));
  std::ranges::sort(right, std::greater());
  std::vector<Index> ahead(right.size());
  std::iota(ahead.begin(), ahead.end(), 0);
  for (const Row negative : ranking.negatives[question]) {
    const float theirs = liking(query, negative);
    for (std::size_t i = 0; i < right.size(); ++i) ahead[i] += right[i] > theirs ? 0 : 1;
    if (ahead.front() >= ranking.cutoffs.back()) break;
  }
  return ahead;
}

template <class Liking>
void score_ranking(const Ranking& ranking, const Liking& liking, int threads, Scores& scores) {
  const Index count = std::ssize(ranking.queries);
  std::vector<std::vector<double>> shares(ranking.cutoffs.size(), std::vector<double>(count));
  parallel_for(count, kGrain, threads, [&](Index begin, Index end) {
    for (Index question = begin; question < end; ++question) {
      const std::vector<Index> found = places(ranking, question, liking);
      for (std::size_t c = 0; c < shares.size(); ++c) {
        const double within =
            std::ranges::count_if(found, [&](Index place) { return place < ranking.cutoffs[c]; });
        shares[c][question] = within / std::ssize(found);
      }
    }
  });
  for (std::size_t c = 0; c < shares.size(); ++c)
    scores[score_name(ranking, ranking.cutoffs[c])] =
        std::accumulate(shares[c].begin(), shares[c].end(), 0.0) / count;
}

HostMatrix products(const HostMatrix& vectors, const LabelledPairs& labelled) {
  HostMatrix features = HostMatrix::zeros(std::ssize(labelled.pairs), vectors.cols);
  for (Index i = 0; i < features.rows; ++i) {
    const auto [a, b] = labelled.pairs[i];
    std::ranges::transform(vectors.row(a), vectors.row(b), features.row(i).begin(), std::multiplies());
  }
  return features;
}

void score_link(const Classification& link, const HostMatrix& vectors, Scores& scores) {
  const ClassScores result = score_margins(
      logistic_margins({products(vectors, link.train), link.train.linked}, products(vectors, link.test)),
      link.test.linked);
  scores["link_accuracy"] = result.accuracy;
  scores["link_f1"] = result.f1;
  scores["link_auc"] = result.auc;
}

}  // namespace

Cosines::Cosines(const HostMatrix& answers) : answers_(&answers), inverse_lengths_(answers.rows) {
  for (Index row = 0; row < answers.rows; ++row) inverse_lengths_[row] = inverse_length(answers.row(row));
}

float Cosines::scaled(std::span<const float> query, Row answer) const {
  constexpr std::size_t kLanes = 16;  // independent sums, which the compiler keeps in SIMD registers
  const std::span<const float> theirs = answers_->row(answer);
  std::array<float, kLanes> sums{};
  std::size_t i = 0;
  for (; i + kLanes <= query.size(); i += kLanes) {
#pragma omp simd
    for (std::size_t lane = 0; lane < kLanes; ++lane) sums[lane] += query[i + lane] * theirs[i + lane];
  }
  for (; i < query.size(); ++i) sums[0] += query[i] * theirs[i];
  return std::reduce(sums.begin(), sums.end()) * inverse_lengths_[answer];
}

std::vector<Measure> measures_of(const TestSet& test) {
  std::vector<Measure> measures;
  if (test.link) {
    for (const char* name : {"accuracy", "f1", "auc"}) {
      measures.push_back(
          {"link", name, std::ssize(test.link->test.pairs),
           "a logistic regression on the element-wise product, fitted to the past's co-authors, "
           "tells new pairs of co-authors from as many random pairs."});
    }
  }
  for (const Ranking& ranking : test.rankings) {
    for (const int cutoff : ranking.cutoffs) {
      measures.push_back({ranking.name, fmt::format("{}@{}", ranking.measure, cutoff),
                          std::ssize(ranking.queries), ranking.about});
    }
  }
  return measures;
}

Run score_vectors(const Vectors& vectors, const TestSet& test, int threads) {
  Run run;
  if (test.link) score_link(*test.link, vectors.of.at({Source::past, test.link->type}), run.scores);
  for (const Ranking& ranking : test.rankings) {
    if (const auto lack = vectors.lacking.find(ranking.asking); lack != vectors.lacking.end()) {
      if (std::ranges::count(run.notes, lack->second) == 0) run.notes.push_back(lack->second);
      continue;
    }
    const HostMatrix& queries = vectors.of.at(ranking.asking);
    const Index first = test.first_row(ranking.asking);
    const Cosines cosines(vectors.of.at({Source::past, ranking.answer_type}));
    score_ranking(
        ranking, [&](Row query, Row answer) { return cosines.scaled(queries.row(query - first), answer); },
        threads, run.scores);
  }
  return run;
}

Run score_popularity(const TestSet& test, int threads) {
  Run run;
  if (test.link) {
    HostMatrix logs{std::ssize(test.link->popularity), 1, test.link->popularity};
    for (float& value : logs.values) value = std::log1p(value);
    score_link(*test.link, logs, run.scores);
  }
  for (const Ranking& ranking : test.rankings) {
    std::vector<float> counts = ranking.popularity;
    Random random = random_for(test.seed, "popularity");
    for (float& count : counts) count += random.uniform() / 2;
    score_ranking(ranking, [&](Row, Row answer) { return counts[answer]; }, threads, run.scores);
  }
  return run;
}

}  // namespace carl::eval
