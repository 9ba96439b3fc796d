// The finish against the formulas of docs/method/method.md, written plainly in double precision.
#include "core/finish/finish.h"

#include <cmath>
#include <map>
#include <valarray>

#include "test/kernels/harness.h"
#include "test/support/catch.h"
#include "test/support/support.h"
#include "test/support/types.h"

using namespace carl;
using namespace carl::test;

namespace {

constexpr int kDim = 6;
using Vector = std::valarray<double>;
using Vectors = std::vector<Vector>;

double length(const Vector& vector) {
  return std::sqrt((vector * vector).sum());
}

Vector unit(const Vector& vector) {
  return length(vector) > 0 ? Vector(vector / length(vector)) : vector;
}

Vectors widened(const HostMatrix& matrix) {
  Vectors vectors(matrix.rows, Vector(kDim));
  for (Index i = 0; i < std::ssize(matrix.values); ++i) vectors[i / kDim][i % kDim] = matrix.values[i];
  return vectors;
}

std::vector<double> flat(const Vectors& vectors) {
  std::vector<double> values;
  for (const Vector& vector : vectors) values.insert(values.end(), std::begin(vector), std::end(vector));
  return values;
}

/// Papers have text, and venues are hubs. The last author and the last paper have no edge, the first paper
/// has no author, and some edges have no time.
Model random_model(const Config& config, Random& random) {
  Model model;
  model.config = config;
  model.types.add("author", 21);
  model.types.add("paper", 31);
  model.types.add("venue", 3);
  model.text_types = {kPaper};
  model.hubs = {kVenue};
  model.relations = {{"writes", kAuthor, kPaper}, {"cites", kPaper, kPaper}, {"appears_in", kPaper, kVenue}};
  for (int paper = 0; paper < 30; ++paper) {
    const float time = paper % 7 == 3 ? kNoTime : static_cast<float>(2000 + random.below(12));
    for (int i = 0; i < 2 && paper > 0; ++i)
      model.relations[0].edges.push_back(edge_of((paper + 7 * i) % 20, paper, 0.5F + random.uniform(), time));
    model.relations[1].edges.push_back(
        edge_of(paper, (paper + 1 + random.below(29)) % 30, 0.5F + random.uniform(), time));
    model.relations[2].edges.push_back(edge_of(paper, paper % 3, 1, time));
  }
  return model;
}

class Reference {
 public:
  Reference(const Model& model, const TrainedVectors& parts)
      : trained(widened(parts.free)), vectors(trained), model_(model), settings_(model.config.finish) {
    for (const Relation& relation : model.relations) {
      for (const Edge& edge : relation.edges) {
        if (!std::isnan(edge.time)) times_.push_back(edge.time);
      }
    }
    std::ranges::sort(times_);

    const Vectors encoded = widened(parts.encoded);
    const double added = model.config.model.free_share > 0 ? 1 : 0;
    for (std::size_t node = 0; node < encoded.size(); ++node) {
      if (length(encoded[node]) == 0) continue;
      vectors[node] = encoded[node] + added * settings_.free_weight * trained[node];
      trained[node] = encoded[node] + added * trained[node];
    }
    if (settings_.rounds + settings_.textless_rounds > 0) {
      const Vectors textless = propagated(trained, settings_.textless_rounds, 1, 0);
      vectors = propagated(vectors, settings_.rounds, settings_.textless_weight, 1);
      std::copy_n(textless.begin(), model.types.count(kAuthor), vectors.begin());
    }
    for (const TypeId type : {kAuthor, kPaper}) centre_and_add_prior(type);
    fit_venues();
  }

  Vectors trained, vectors;

 private:
  [[nodiscard]] double weight(const Edge& edge, double share_of_half_life) const {
    if (model_.half_life() == 0) return edge.weight;
    const auto quantile = [&](double share) {
      return times_[static_cast<std::size_t>(share * (times_.size() - 1))];
    };
    const double age = std::max(0.0, quantile(0.995) - (std::isnan(edge.time) ? quantile(0.5) : edge.time));
    return edge.weight * std::pow(0.5, age / (share_of_half_life * model_.half_life()));
  }

  [[nodiscard]] Vectors propagated(Vectors own, Index rounds, double writes, double cites) const {
    for (Index round = 0; round < rounds; ++round) {
      Vectors sums(own.size(), Vector(kDim));
      for (const auto& [r, factor] : {std::pair(0, writes), std::pair(1, cites)}) {
        for (const Edge& edge : model_.relations[r].edges) {
          const auto [a, b] = model_.types.ends(model_.relations[r], edge);
          sums[a] += factor * weight(edge, 1) * unit(own[b]);
          sums[b] += factor * weight(edge, 1) * unit(own[a]);
        }
      }
      for (std::size_t node = 0; node < own.size(); ++node)
        own[node] = unit(unit(own[node]) + unit(sums[node]));
    }
    return own;
  }

  void centre_and_add_prior(TypeId type) {
    if (settings_.centre == 0 && model_.activity_prior() == 0) return;
    Vector activity(vectors.size());
    for (const Relation& relation : std::span(model_.relations).first(2)) {
      for (const Edge& edge : relation.edges) {
        const auto [a, b] = model_.types.ends(relation, edge);
        for (const NodeId end : {a, b}) activity[end] += weight(edge, 2.0 / 3);
      }
    }
    const Index first = model_.types.first(type);
    const Index count = model_.types.count(type);
    Vector mean(kDim);
    for (Index node = first; node < first + count; ++node)
      mean += unit(vectors[node]) / static_cast<double>(count);
    for (Index node = first; node < first + count; ++node) {
      Vector& vector = vectors[node];
      vector = unit(unit(vector) - settings_.centre * mean);
      if (model_.activity_prior() == 0) continue;
      double rank = 0;
      for (Index other = first; other < first + count; ++other) {
        if (activity[other] < activity[node]) rank += 1.0 / count;
        if (activity[other] == activity[node]) rank += 0.5 / count;
      }
      const double prior = model_.activity_prior() * (type == kAuthor ? 1.2 + 1.4 * rank : rank);
      vector = unit(unit(vector - vector.sum() / kDim) + prior / std::sqrt(kDim));
      if (type == kAuthor) vector *= 1 + model_.activity_prior() * rank;
    }
  }

  /// How much each node visits each venue: an author through their papers, and a paper with no author itself.
  [[nodiscard]] std::map<NodeId, Vector> visits() const {
    std::map<NodeId, Vector> all;
    for (const Edge& appears : model_.relations[2].edges) {
      std::vector<NodeId> visitors;
      for (const Edge& writes : model_.relations[0].edges) {
        if (writes.to == appears.from) visitors.push_back(model_.types.node(kAuthor, writes.from));
      }
      if (visitors.empty()) visitors.push_back(model_.types.node(kPaper, appears.from));
      for (const NodeId visitor : visitors)
        all.try_emplace(visitor, 3).first->second[appears.to] += weight(appears, 0.5);
    }
    return all;
  }

  /// Adam on a softmax over the venues' cosines, with gradients by finite differences.
  void fit_venues() {
    const std::map<NodeId, Vector> all = visits();
    const auto venue_in = [](const Vector& values, int venue) {
      return unit(values[std::slice(venue * kDim, kDim, 1)]);
    };
    const auto loss = [&](const Vector& values) {
      double sum = 0;
      for (const auto& [visitor, weights] : all) {
        Vector logits(3);
        for (int venue = 0; venue < 3; ++venue)
          logits[venue] = (unit(vectors[visitor]) * venue_in(values, venue)).sum() / 0.25;
        sum -= (weights * (logits - std::log(std::exp(logits).sum()))).sum() / all.size();
      }
      return sum;
    };
    Vector values(3 * kDim), mean(3 * kDim), variance(3 * kDim);
    for (int venue = 0; venue < 3; ++venue) {
      Vector sum(kDim);
      for (const auto& [visitor, weights] : all) sum += weights[venue] * unit(vectors[visitor]);
      values[std::slice(venue * kDim, kDim, 1)] = unit(sum);
    }
    for (int step = 1; step <= 50; ++step) {
      Vector gradient(values.size());
      for (std::size_t i = 0; i < values.size(); ++i) {
        Vector nudge(values.size());
        nudge[i] = 1e-6;
        gradient[i] = (loss(values + nudge) - loss(values - nudge)) / 2e-6;
      }
      mean = 0.9 * mean + 0.1 * gradient;
      variance = 0.999 * variance + 0.001 * gradient * gradient;
      values -= 0.02 * (51 - step) / 50 * mean / (1 - std::pow(0.9, step)) /
                (std::sqrt(variance / (1 - std::pow(0.999, step))) + 1e-8);
    }
    for (Row venue{}; venue < 3; ++venue) {
      const NodeId node = model_.types.node(kVenue, venue);
      trained[node] = vectors[node] = venue_in(values, venue);
    }
  }

  const Model& model_;
  const Config::Finish& settings_;
  std::vector<double> times_;
};

}  // namespace

TEST_CASE("the finish gives the vectors of a plain reference") {
  const auto [preset, settings] = GENERATE(table<std::string, Strings>({
      {"fast", {"finish.activity=0.5"}},
      {"fast", {"finish.centre=0.5", "finish.activity=0.5"}},
      {"paper", {}},
      {"fast", {"finish.rounds=3", "finish.textless_rounds=0", "finish.centre=0.5", "model.free_share=0"}},
      {"fast", {"finish.rounds=0", "finish.activity=0.5", "walks.half_life=0"}},
  }));
  const std::uint64_t seed = GENERATE(1, 2);
  CAPTURE(preset, settings, seed);
  Random random(RandomKey{seed});
  Model model = random_model(load_config({"", preset, settings}), random);
  model.config.finish.hub_pull = 0;  // communities_test.cpp has its reference
  TrainedVectors parts{HostMatrix::zeros(model.types.nodes(), kDim),
                       HostMatrix::zeros(model.types.nodes(), kDim)};
  for (NodeId node{}; node < model.types.nodes(); ++node) {
    for (float& value : parts.free.row(node)) value = 2 * random.uniform() - 0.8F;
    if (model.types.type_of(node) != kPaper || node % 10 == 0) continue;  // some papers have no text
    for (float& value : parts.encoded.row(node)) value = 4 * random.uniform() - 1;
  }

  const Reference expected(model, parts);
  Reporter quiet;
  finish({*cpu(), 2, quiet}, parts, model);
  check_close(model.trained.all().values, flat(expected.trained), {1e-4, 0});
  check_close(model.vectors.all().values, flat(expected.vectors), {1e-4, 0});
}

TEST_CASE("the popularity prior favours well-linked nodes of another type, and can be taken off again") {
  Random random(RandomKey{3});
  Model model = random_model(load_config({"", "paper", {"finish.popularity=0.5"}}), random);
  model.config.model.dim = 16;
  const auto with_prior = [&](TypeId type, float rank) {
    std::vector<float> vector(16);
    vector[type] = 1;  // so that two types have nothing else in common
    add_activity_prior(model, type, rank, vector);
    return vector;
  };
  CHECK(cosine(with_prior(kAuthor, 0), with_prior(kPaper, 1)) >
        cosine(with_prior(kAuthor, 0), with_prior(kPaper, 0.5F)) + 0.05);
  std::vector<float> vector = with_prior(kPaper, 0.7F);
  remove_activity_prior(model, vector);
  CHECK(vector[kPaper] == Approx(1));
  CHECK(rank_among(model, std::vector<float>{0, 3, 15}, 3) == Approx(0.5));
}
