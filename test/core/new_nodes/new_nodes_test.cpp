// New authors and venues, and models that hold them.
#include <fmt/format.h>
#include <cmath>

#include "core/finish/finish.h"
#include "core/new_nodes/infer.h"
#include "core/new_nodes/online_update.h"
#include "test/support/catch.h"
#include "test/support/nearest.h"
#include "test/support/types.h"

using namespace carl;
using namespace carl::test;

namespace {

const SyntheticSize kSize{500, 400, 8};

const Model& past_model(const std::string& preset) {
  static std::map<std::string, Model> models;
  if (!models.contains(preset)) {
    models[preset] =
        train_on(synthetic_papers(kSize, [](Paper& paper) { return *paper.year < 2014; }),
                 small_config(preset, {"train.max_steps=300", "train.learning_rate=0.01",
                                       preset == "fast" ? "walks.hubs=venue" : "walks.hubs=[]"}));
  }
  return models[preset];
}

std::string future_papers(const std::function<void(Paper&)>& edit = [](Paper&) {}) {
  return synthetic_papers(kSize, [&](Paper& paper) {
    edit(paper);
    return *paper.year >= 2014;
  });
}

std::map<std::string, NamedVectors> embed_lines(const Model& model, const std::string& lines,
                                                Placement method = Placement::peers, int threads = 1) {
  Reporter quiet;
  return embed({*cpu(threads), threads, quiet}, model, look_up_text(model, lines), {}, method);
}

Model extended(const Model& model, const std::string& lines, Reporter& reporter) {
  return updated(model, adding(lines), reporter);
}

Index count_edges(const Model& model) {
  Index edges = 0;
  for (const Relation& relation : model.relations) edges += std::ssize(relation.edges);
  return edges;
}

}  // namespace

TEST_CASE("new authors land among the old ones of their topic, for any number of threads") {
  const Model& model = past_model(GENERATE("fast", "paper"));
  const Placement method = GENERATE(Placement::peers, Placement::walks, Placement::mean);
  CAPTURE(model.config.preset, method);
  std::map<std::string, int> topics;
  synthesise(kSize, 1, [&](const Paper& paper, int topic) {
    for (const Mention& author : paper.authors) topics.emplace(author.id, topic);
  });
  // With no venue, APVPA is impossible.
  const bool venues = GENERATE(true, false);
  const std::string papers = future_papers([&](Paper& paper) {
    if (!venues) paper.venue.reset();
  });
  const NamedVectors found = embed_lines(model, papers, method).at("author");
  REQUIRE(std::ssize(found.ids) == kSize.authors - model.types.count(kAuthor));
  REQUIRE(found.ids.size() > 40);
  double right = 0;
  for (Index row = 0; row < found.vectors.rows; ++row) {
    const Row best = by_cosine(model, found.vectors.row(row), kAuthor).front();
    right += topics.at(model.nodes[kAuthor].ids[best]) == topics.at(found.ids[row]) ? 1 : 0;
  }
  CHECK(right / found.vectors.rows > 0.45);  // an eighth by chance
  CHECK(embed_lines(model, papers, method, 3).at("author").vectors == found.vectors);
}

TEST_CASE("the mean is that of the author's papers, and peers draw an author to a co-author") {
  const Model& model = past_model("fast");
  const std::string lines = R"({"id": "a", "title": "galaxy redshift", "authors": ["New", "Author 7"]}
{"id": "b", "title": "query index", "authors": ["New"]})";
  const auto mean = embed_lines(model, lines, Placement::mean);
  REQUIRE(mean.at("author").ids == std::vector<std::string>{"New"});
  const HostMatrix& papers = mean.at("paper").vectors;
  for (Index i = 0; i < papers.cols; ++i)
    CHECK(mean.at("author").vectors.row(0)[i] ==
          Approx((papers.row(0)[i] + papers.row(1)[i]) / 2).margin(1e-6));

  const auto colleague = model.vectors.row(*ModelIndex(model).find(kAuthor, "Author 7"));
  CHECK(cosine(embed_lines(model, lines).at("author").vectors.row(0), colleague) >
        cosine(mean.at("author").vectors.row(0), colleague) + 0.05);
}

TEST_CASE("the online update's gradient agrees with finite differences") {
  const auto loss = [](double product, bool is_context) {
    return std::log1p(std::exp(is_context ? -product : product));
  };
  for (const float product : {-30.0F, -2.0F, 0.0F, 0.3F, 5.0F}) {
    for (const bool is_context : {true, false}) {
      const double slope = (loss(product + 1e-5, is_context) - loss(product - 1e-5, is_context)) / 2e-5;
      CHECK(triplet_slope(product, is_context) == Approx(slope).margin(1e-6));
    }
  }
}

TEST_CASE("a new venue is near its own authors, and does not rank first for everyone") {
  const Model& model = past_model("fast");
  REQUIRE(model.is_hub(kVenue));
  const std::string renamed = "Synthetic venue 1";  // a large one: small hubs are much alike
  const auto found = embed_lines(model, future_papers([&](Paper& paper) {
                                   if (paper.venue->id == renamed) paper.venue = {"New venue", "New venue"};
                                 }));
  REQUIRE(found.at("venue").ids == std::vector<std::string>{"New venue"});
  const auto vector = found.at("venue").vectors.row(0);
  CHECK(model.nodes[kVenue].ids[by_cosine(model, vector, kVenue).front()] == renamed);
  double firsts = 0;
  for (NodeId author{}; author < model.types.count(kAuthor); ++author) {
    const auto theirs = model.vectors.row(author);
    const NodeId best = model.types.node(kVenue, by_cosine(model, theirs, kVenue).front());
    firsts += cosine(theirs, vector) > cosine(theirs, model.vectors.row(best)) ? 1 : 0;
  }
  CHECK(firsts / model.types.count(kAuthor) < 0.2);
}

TEST_CASE("a paper of unknown words gets a vector through its new author's other paper") {
  const auto found = embed_lines(past_model("fast"), R"({"id": "a", "title": "galaxy", "authors": ["New"]}
{"id": "b", "title": "xyzzy", "authors": ["New", "Newer"]}
{"id": "c", "title": "glacier", "authors": ["Stranger"]})");
  const HostMatrix& papers = found.at("paper").vectors;
  CHECK(cosine(papers.row(0), papers.row(1)) > 0.85);
  CHECK(cosine(papers.row(2), papers.row(1)) < 0.6);
  CHECK(cosine(found.at("author").vectors.row(0), found.at("author").vectors.row(1)) > 0.9);
}

TEST_CASE("an extended model keeps every old bit, holds the new nodes and edges, and takes them only once") {
  const Model& model = past_model(GENERATE("fast", "paper", "deepwalk"));
  const std::string papers = future_papers();
  Recorder report;
  const Model grown = extended(model, papers, report);
  const Model whole = training_data_of(synthetic_papers(kSize), small_config("fast"), report).model;
  CHECK(count_edges(grown) == count_edges(whole));
  const auto found = embed_lines(model, papers);
  for (const TypeId type : {kAuthor, kPaper, kVenue}) {
    const Index old = model.types.count(type);
    CHECK(grown.nodes[type].ids == whole.nodes[type].ids);
    CHECK(grown.nodes[type].added == whole.types.count(type) - old);
    for (const auto matrix : {&Model::vectors, &Model::trained}) {
      CHECK(std::ranges::equal((grown.*matrix).slice(grown.types.first(type), old),
                               (model.*matrix).slice(model.types.first(type), old)));
    }
    if (type == kVenue) continue;
    // The two add up a node's neighbours in different orders.
    const auto agree = [](float a, float b) { return std::abs(a - b) < 1e-6F; };
    CHECK(std::ranges::equal(grown.vectors.slice(grown.types.first(type) + old, grown.nodes[type].added),
                             found.at(model.types.name(type)).vectors.values, agree));
  }

  const Model again = extended(grown, papers, report);
  CHECK(again.vectors == grown.vectors);
  CHECK(count_edges(again) == count_edges(grown));
  CHECK_THAT(report.notes, Contains("gains 0 nodes and 0 edges") && Contains("are in the model already"));
}

TEST_CASE("tomorrow's records build on today's, and a paper that is only cited makes no node") {
  Recorder report;
  const Model today =
      extended(past_model("fast"),
               R"({"id": "a", "title": "galaxy", "authors": ["New"], "references": ["far"]})", report);
  CHECK_THAT(report.notes, Contains("gains 2 nodes and 1 edge\n"));
  const auto found = embed_lines(today, R"({"id": "b", "authors": ["New"], "references": ["a"]})");
  CHECK_FALSE(found.contains("author"));
  CHECK(cosine(found.at("paper").vectors.row(0), today.vectors.row(today.types.end(kPaper) - 1)) > 0.9);
}

TEST_CASE("a node that was added with no vector gets one from later records") {
  Reporter quiet;
  const Model first =
      extended(past_model("fast"), R"({"id": "a", "title": "xyzzy", "authors": ["New"]})", quiet);
  const NodeId author{first.types.end(kAuthor) - 1};
  REQUIRE(std::ranges::count(first.vectors.row(author), 0) == first.vectors.cols());
  const Model second = extended(first, R"({"id": "b", "title": "galaxy", "authors": ["New"]})", quiet);
  CHECK(second.types.nodes() == first.types.nodes() + 1);
  CHECK(cosine(second.vectors.row(author), second.vectors.row(second.types.end(kPaper) - 1)) > 0.5);
}

TEST_CASE("another paper under an old id does not extend a model, and a corrected title does") {
  const Model& model = past_model("fast");
  Recorder report;
  const auto record = [](const std::string& title) {
    return R"({"id": "synthetic-7", "title": ")" + title + "\"}";
  };
  extended(model, record(model.nodes[kPaper].names[7] + ": a correction"), report);
  CHECK_THAT(report.warnings, Contains("synthetic-7") && Contains("carl_edit --replace"));
  // It is one record among all of the model's own.
  const std::string others =
      synthetic_papers(kSize, [](Paper& paper) { return *paper.year < 2014 && paper.id != "synthetic-7"; });
  CHECK_THAT(input_error([&] { extended(model, others + record("Quite another matter"), report); }),
             Contains("the id 'synthetic-7' is that of") && Contains("'Quite another matter' needs another"));
}

TEST_CASE("a paper that is added later has the activity rank of its year") {
  const Model& model = past_model("fast");
  ModelIndex index(model);
  const std::vector<float> ranks = activity_ranks(model, index.ages());
  const std::vector<float>& years = model.nodes[kPaper].times;
  const float first = std::ranges::min(years);
  double sum = 0;
  for (Row row{}; row < std::ssize(years); ++row)
    sum += years[row] == first ? ranks[model.types.node(kPaper, row)] : 0;
  CHECK(index.rank_at(kPaper, first) == Approx(sum / std::ranges::count(years, first)));
  CHECK(index.rank_at(kPaper, first - 30) == index.rank_at(kPaper, first));
  CHECK(index.rank_at(kPaper, 2020) == 1);

  const auto prior = [&](float year) {
    const auto found =
        embed_lines(model, fmt::format(R"({{"id": "a", "title": "galaxy", "year": {}}})", year));
    return cosine(found.at("paper").vectors.row(0), std::vector<float>(model.vectors.cols(), 1));
  };
  CHECK(prior(first) < prior(2020));
}
