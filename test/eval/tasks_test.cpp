// The split, the questions and the scores.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "core/network/read_network.h"
#include "core/train/train.h"
#include "eval/classifier.h"
#include "eval/leak.h"
#include "eval/published_split.h"
#include "eval/score.h"
#include "test/eval/fixture.h"
#include "test/support/catch.h"
#include "test/support/types.h"

using namespace carl;
using namespace carl::eval;
using namespace carl::test;

namespace {

using Names = std::set<std::string>;

// n and m are the new authors of 2001, and z comes a year later. p4 cites a paper of the future.
const std::string kPapers = R"(
{"id": "p1", "title": "one", "year": 1999, "authors": ["a", "b"], "venue": "V"}
{"id": "p2", "title": "two", "year": 1999, "authors": ["c"], "venue": "V"}
{"id": "p3", "title": "three", "year": 2000, "authors": ["d", "e"], "venue": "V", "references": ["p1", "p2"]}
{"id": "p4", "title": "four", "year": 2000, "authors": ["f"], "venue": "W", "references": ["q1"]}
{"id": "q1", "title": "five", "year": 2001, "authors": ["n", "a"], "venue": "W", "references": ["p1", "p2", "p3", "q2", "q3", "q4"]}
{"id": "q2", "title": "six", "year": 2001, "authors": ["m"], "venue": "X"}
{"id": "q3", "title": "seven", "year": 2001, "authors": ["a", "b", "c"], "venue": "V", "references": ["p4"]}
{"id": "q4", "title": "eight", "year": 2002, "authors": ["n", "a", "d", "m"], "venue": "V"}
{"id": "q5", "title": "nine", "year": 2002, "authors": ["z", "e"], "venue": "V"}
{"id": "q6", "title": "ten", "year": 2003, "authors": ["z", "f"], "venue": "V"}
)";

const Ranking& ranking_of(const TestSet& test, const std::string& name) {
  const auto found = std::ranges::find(test.rankings, name, &Ranking::name);
  REQUIRE(found != test.rankings.end());
  return *found;
}

/// "query>answer" for each relevant node, or each negative.
Names asked(const TestSet& test, const std::string& name, Ragged<Row> Ranking::* lists = &Ranking::right) {
  const Ranking& ranking = ranking_of(test, name);
  const std::vector<NodeSet>& nodes = test.split.later.nodes;
  Names pairs;
  for (Index i = 0; i < std::ssize(ranking.queries); ++i) {
    for (const Row row : (ranking.*lists)[i])
      pairs.insert(nodes[ranking.asking.type].ids[ranking.queries[i]] + '>' +
                   nodes[ranking.answer_type].ids[row]);
  }
  return pairs;
}

Names edges_of(const Network& network) {
  Names edges;
  for (const Relation& relation : network.relations) {
    for (const Edge& edge : relation.edges)
      edges.insert(network.nodes[relation.from].ids[edge.from] + '>' +
                   network.nodes[relation.to].ids[edge.to]);
  }
  return edges;
}

Names without(Names names, const Names& others) {
  for (const std::string& name : others) names.erase(name);
  return names;
}

std::string refusal(const Config& config, const TestSet& test) {
  Reporter quiet;
  return input_error(
      [&] { refuse_if_it_saw_the_test(read_training_data(config, 1, quiet).model, "m", test); });
}

}  // namespace

TEST_CASE_METHOD(Evaluation, "the questions of a small bibliography") {
  use_papers(kPapers, 2001);
  const TestSet test = test_set();
  CHECK(edges_of(test.split.past) == Names{"a>p1", "b>p1", "c>p2", "d>p3", "e>p3", "f>p4", "p3>p1", "p3>p2",
                                           "p1>V", "p2>V", "p3>V", "p4>W"});

  // Of the matched negatives a, b, c and d, only d is a stranger to b and c, and none is to a.
  CHECK(asked(test, "link_matched") == Names{"b>c", "c>a", "c>b", "d>a"});
  CHECK(asked(test, "link_matched", &Ranking::negatives) == Names{"b>d", "c>d", "d>b", "d>c"});
  CHECK(test.link->train.linked == 2);
  CHECK(test.link->test.linked == 3);
  CHECK(test.link->test.pairs.size() == 6);

  CHECK(asked(test, "cocited").size() == 2);
  CHECK(without(asked(test, "cocited"), {"p1>p3", "p3>p1", "p2>p3", "p3>p2"}).empty());
  CHECK(asked(test, "cold") == Names{"q1>p1", "q1>p2", "q1>p3", "q3>p4"});
  CHECK(asked(test, "cold", &Ranking::negatives) == Names{"q1>p4", "q3>p1", "q3>p2", "q3>p3"});
  CHECK(edges_of(test.new_texts).empty());
  CHECK(test.new_texts.types.nodes() == 6);

  CHECK(asked(test, "new_author") == Names{"n>d", "m>a", "m>d"});
  CHECK(asked(test, "new_author", &Ranking::negatives) ==
        Names{"n>b", "n>c", "n>e", "n>f", "m>b", "m>c", "m>e", "m>f"});
  CHECK(edges_of(test.first_year) ==
        Names{"n>q1", "a>q1", "m>q2", "q1>p1", "q1>p2", "q1>p3", "q1>q2", "q1>W", "q2>X"});
  CHECK(test.first_year.nodes[1].described == 2);
  CHECK_THAT(fmt::to_string(fmt::join(test.notes, "\n")),
             Contains("venue is left out, as it needs 11 venues and the past has 2") &&
                 Contains("2 of the 6 pairs of link_matched are left out"));
}

TEST_CASE_METHOD(Evaluation,
                 "one paper of a large team adds no pair of co-authors, as an answer or as a rival") {
  const std::string papers = synthetic_papers({400, 300, 4});
  use_papers(papers, 2013);
  const TestSet before = test_set();
  const std::vector<std::string>& old = before.split.past.nodes[0].ids;
  use_papers(
      papers + fmt::format(R"({{"id": "team", "year": 2013, "authors": {}}})", std::span(old).first(100)),
      2013);
  const TestSet test = test_set();
  CHECK(test.link->test.linked == before.link->test.linked);
  for (std::size_t i = test.link->test.linked; i < test.link->test.pairs.size(); ++i) {
    const auto [a, b] = test.link->test.pairs[i];
    REQUIRE(std::max(a, b) >= 100);
  }
}

TEST_CASE_METHOD(Evaluation, "the test is over the nodes that training reads") {
  use_papers(kPapers, 2001);
  setup.sources.assignments.emplace_back(
      "data.min_venue_papers=2");  // W has one paper before the split, and one after
  const TestSet test = test_set();
  CHECK(test.split.past.nodes[1].ids == std::vector<std::string>{"p1", "p2", "p3"});
  CHECK(std::ranges::count(test.split.later.nodes[0].ids, "f") == 0);  // neither old nor new
  CHECK(refusal(config("fast", {"data.before=2001"}), test) == "no error");
}

TEST_CASE_METHOD(Evaluation, "splits that cannot be made") {
  const auto error = [&] { return input_error([&] { test_set(); }); };
  use_papers(kPapers, 2004);
  CHECK_THAT(error(), Contains("no edge dates from 2004 or later"));
  setup.test.time = 2003;
  setup.test.tasks = {"cocited"};
  CHECK_THAT(error(), Contains("nothing to test") && Contains("cocited is left out"));
  setup.test.tasks = {"links"};
  CHECK_THAT(error(), Contains("there is no task 'links'"));
  setup.sources.assignments.emplace_back("data.before=2002");
  CHECK_THAT(error(), Contains("--split must lie between"));
  setup.test = {};
  CHECK_THAT(error(), Contains("give --split"));
  setup.test.relations = {"reads"};
  CHECK_THAT(error(), Contains("no relation 'reads'; the data has writes, cites, appears_in"));
}

/// Adds "a>b" for each two of the ids that pass.
void add_pairs(const std::vector<std::string>& ids, const std::function<bool(const std::string&)>& passes,
               Names& pairs) {
  for (const std::string& a : ids) {
    for (const std::string& b : ids) {
      if (passes(a) && passes(b) && a != b) pairs.insert(fmt::format("{}>{}", a, b));
    }
  }
}

TEST_CASE_METHOD(Evaluation, "answers and rivals match a brute-force reading of the records") {
  setup.test.seed = GENERATE(0, 1);
  std::array<Names, 2> coauthors, cocited, visits;  // before the split, and after
  Names old;
  use_synthetic_papers([&](const Paper& paper) {
    const bool later = *paper.year >= 2007;
    const auto is_old = [&](const std::string& id) {
      if (!later) old.insert(id);
      return old.contains(id);
    };
    is_old(paper.id);
    for (const Mention& a : paper.authors) {
      if (is_old(a.id) && is_old(paper.venue->id)) visits[later].insert(a.id + '>' + paper.venue->id);
      for (const Mention& b : paper.authors) {
        if (is_old(a.id) && is_old(b.id) && a.id != b.id) coauthors[later].insert(a.id + '>' + b.id);
      }
    }
    add_pairs(paper.references, is_old, cocited[later]);
  });
  const TestSet test = test_set();
  CHECK(asked(test, "link_matched") == without(coauthors[1], coauthors[0]));
  CHECK(asked(test, "venue") == without(visits[1], visits[0]));
  CHECK(2 * asked(test, "cocited").size() == without(cocited[1], cocited[0]).size());
  CHECK(without(asked(test, "cocited"), without(cocited[1], cocited[0])).empty());
  for (const auto& [name, links] : {std::pair("link_matched", &coauthors),
                                    {"cocited", &cocited},
                                    {"cocited_matched", &cocited},
                                    {"venue", &visits}}) {
    const Names negatives = asked(test, name, &Ranking::negatives);
    CHECK(without(without(negatives, (*links)[0]), (*links)[1]) == negatives);
  }
  const std::vector<std::string>& ids = test.split.past.nodes[0].ids;
  Index linked = 0;
  for (const auto& [a, b] : test.link->test.pairs)
    linked += a == b || coauthors[0].contains(ids[a] + '>' + ids[b]) ||
              coauthors[1].contains(ids[a] + '>' + ids[b]);
  CHECK(linked == test.link->test.linked);

  setup.test.tasks = {"cocited"};
  CHECK(ranking_of(test_set(), "cocited").negatives.values == ranking_of(test, "cocited").negatives.values);
  ++setup.test.seed;
  CHECK(ranking_of(test_set(), "cocited").negatives.values != ranking_of(test, "cocited").negatives.values);
}

TEST_CASE_METHOD(Evaluation, "later and held-out edges of tables") {
  use_tables();
  SECTION("new shops find their goods and their kind") {
    setup.test.time = 2001;
    const TestSet test = test_set();
    CHECK(test.rankings.size() == 3);
    CHECK(asked(test, "sells_new_shop").size() == 120);
    CHECK(asked(test, "sells_new_shop_matched").contains("s160>g10"));
    CHECK(asked(test, "kind_new_shop").contains("s161>k1"));
    CHECK(asked(test, "kind_new_shop", &Ranking::negatives).size() == 40 * 3);
    CHECK(ranking_of(test, "kind_new_shop").cutoffs == std::vector{1});
    CHECK_THAT(test.notes.front(), Contains("kind is left out"));
  }
  SECTION("a share is held out, and no node is cut off") {
    setup.test.relations = {"SELLS"};
    setup.test.held_percent = GENERATE(10, 50);
    const TestSet test = test_set();
    const Names held = edges_of(test.split.later);
    CHECK(std::ssize(held) == 6 * setup.test.held_percent);
    CHECK(asked(test, "sells") == held);
    CHECK(edges_of(test.split.past) == without(edges_of(read_network(config("", {}).data, {}, told)), held));
    std::set<Row> goods;
    for (const Edge& edge : test.split.past.relations[1].edges) goods.insert(edge.to);
    CHECK(goods.size() == 150);
    CHECK_THAT(refusal(config("fast", {}), test),
               Contains("saw the held-out edges: it holds the edge of sells"));
  }
}

TEST_CASE_METHOD(Evaluation, "a model that saw the test years is refused") {
  use_papers(kPapers, 2001);
  const TestSet test = test_set();
  CHECK(refusal(config("fast", {"data.before=2001"}), test) == "no error");
  CHECK_THAT(refusal(config("fast", {"data.before=2002"}), test),
             Contains("m saw the test years: it holds the author 'n'"));

  // With less of the past, a looks new to the test; a model that read more has seen nothing later.
  setup.sources.assignments.emplace_back("data.since=2000");
  CHECK(refusal(config("fast", {"data.before=2001", "data.since=none"}), test_set()) == "no error");
  setup.sources.assignments.pop_back();

  // The settings say nothing: only the network does.
  const auto with = [&](const std::string& records) {
    Config other = config("fast", {});
    other.data.papers = {write("other.jsonl", kPapers.substr(0, kPapers.find(R"({"id": "q1")")) + records)};
    return other;
  };
  CHECK_THAT(refusal(with(R"({"id": "q3", "title": "with no year"})"), test), Contains("the paper 'q3'"));
  CHECK_THAT(refusal(with(R"({"id": "elsewhere", "year": 2005})"), test), Contains("the paper 'elsewhere'"));

  const std::string first_year = R"({"id": "q1", "year": 2001, "authors": ["n", "a"]})";
  CHECK_THAT(refusal(with(first_year), test), Contains("saw the test years"));
  setup.test.tasks = {"new_author"};
  CHECK(refusal(with(first_year), test_set()) == "no error");
  CHECK_THAT(refusal(config("fast", {"data.before=2002"}), test_set()), Contains("the paper 'q3'"));
}

TEST_CASE("ranks are by cosine, and a tie counts against the answer") {
  TestSet test;
  Ranking& ranking = test.rankings.emplace_back(Ranking{"t", "recall", "", {1, 2, 3}});
  ranking.popularity = {0, 1, 2, 3, 4, 5};
  ranking.queries = numbered<Row>({0, 0, 5});
  for (const auto& right : {numbered<Row>({1, 4}), numbered<Row>({3}), numbered<Row>({1})})
    ranking.right.add(right);
  for (const auto& negatives : {numbered<Row>({3}), numbered<Row>({2}), numbered<Row>({2, 3})})
    ranking.negatives.add(negatives);
  // To node 0: node 1 is nearest though short, 2 and 3 tie, and 4 is farthest. Node 5 is zero, so all tie.
  const Vectors vectors{{{Group{}, {6, 2, {1, 0, 0.01F, 0, 1, 1, 4, 4, -1, 0, 0, 0}}}}};
  const Scores scores = score_vectors(vectors, test, 2).scores;
  CHECK(scores.at("t_recall@1") == Approx((0.5 + 0 + 0) / 3));
  CHECK(scores.at("t_recall@2") == Approx((0.5 + 1 + 0) / 3));
  CHECK(scores.at("t_recall@3") == 1);
  CHECK(score_popularity(test, 1).scores.at("t_recall@1") == Approx((0.5 + 1 + 0) / 3));
}

TEST_CASE("the classifier gives scikit-learn's margins") {
  Examples train{{40, 3, {}}, 25};
  for (int i = 0; i < 40; ++i) {
    for (const int value : {i * 7 % 11 + (i < 25 ? 4 : 0), i * i % 13 * 100, 3})
      train.features.values.push_back(static_cast<float>(value));
  }
  // From make_pipeline(StandardScaler(), LogisticRegression(tol=1e-12)).decision_function.
  const std::vector<double> margins = logistic_margins(train, {3, 3, {0, 0, 3, 9, 500, 3, 14, 1200, 8}});
  CHECK(margins[0] == Approx(-1.63151417).margin(1e-5));
  CHECK(margins[1] == Approx(0.95122414).margin(1e-5));
  CHECK(margins[2] == Approx(2.56975045).margin(1e-5));

  const ClassScores scores = score_margins({2, 1, 0, /* negatives */ 1, -1}, 3);
  CHECK(scores.accuracy == Approx(3.0 / 5));
  CHECK(scores.f1 == Approx(2.0 / 3));
  CHECK(scores.auc == Approx(4.5 / 6));
}

TEST_CASE_METHOD(Evaluation,
                 "a test edge of weight 0 is no edge, and one whose reverse was trained on is noted") {
  setup.sources.file =
      write("knows.yaml", "data: {edges: {knows: {file: train.tsv, from: user, to: user, weight: w}}}");
  write("train.tsv", "from\tto\tw\nu\tv\t1\nv\tw\t1\nw\tx\t1\n");
  const Model model = train({*cpu(), 1, told}, read_training_data(config("fast", {}), 1, told));
  const auto file = write("test.tsv", "from\tto\tw\nv\tu\t1\nu\tw\t1\nx\tu\t0\n");
  const eval::Results results = eval::score_test_edges(model, {file, "", 2}, 1, told);
  CHECK(results.entries.front().runs.at(0).scores.at("knows_recall@2") == Approx(0.5));
  CHECK_THAT(results.notes.at(0), Contains("trained on 1 of the test edges or their reverses"));
}

TEST_CASE_METHOD(Evaluation, "a file of test edges is scored over all candidates that are not linked yet") {
  setup.sources.file = write("likes.yaml", "data: {edges: {likes: {file: train.tsv, from: user, to: item}}}");
  write("train.tsv", "user\titem\nu\ta\nv\ta\nv\tb\nw\tc\n");
  const Model model = train({*cpu(), 1, told}, read_training_data(config("fast", {}), 1, told));
  // By counting, u gets b alone, which is one of its two. The model lacks x and z.
  const auto file = write("test.tsv", "item\tuser\nb\tu\nz\tu\na\tx\n");
  const eval::Results results = eval::score_test_edges(model, {file, "", 2}, 1, told);
  const eval::Scores& counting = results.entries.back().runs.at(0).scores;
  CHECK(counting.at("likes_recall@2") == Approx(0.5 / 2));
  CHECK(counting.at("likes_ndcg@2") == Approx(1 / (1 + 1 / std::log2(3)) / 2));
  CHECK_THAT(results.notes.at(0), Contains("lacks 1 of the nodes"));
  CHECK_THAT(input_error([&] { eval::score_test_edges(model, {file, "buys"}, 1, told); }),
             Contains("the model has likes"));
}
