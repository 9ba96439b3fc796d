// The ranking's parts, each against a plain reference.
#include <cmath>
#include <numeric>

#include "core/search/judged_queries.h"
#include "test/support/catch.h"
#include "test/support/support.h"
#include "test/support/types.h"

using namespace carl;
using namespace carl::test;

namespace {

/// People, and things that they are linked to at several times. With `star`, person 0 is linked to every
/// thing.
Topology random_links(Random& random, Index things, bool star) {
  constexpr Index kPeople = 40;
  Topology network{{}, std::vector<NodeSet>(2), {{"has", 0, 1, {}}}};
  network.types.add("person", kPeople);
  network.types.add("thing", things);
  for (TypeId type = 0; type < 2; ++type)
    network.nodes[type].times.assign(network.types.count(type), kNoTime);
  for (Index thing = 0; thing < things; ++thing) {
    const float time = 2000 + random.below(9);
    if (star) network.relations[0].edges.push_back(edge_of(0, thing, 1, time));
    for (Index person = 1 + random.below(25); person < kPeople; person += 1 + random.below(25))
      network.relations[0].edges.push_back(edge_of(person, thing, 1 + random.below(3), time));
  }
  return network;
}

using Masses = std::vector<std::array<double, kChannels>>;

Masses step_of(const Arc& arc, const Masses& from, Index count, bool weighs_age) {
  Masses to(count);
  for (Index row = 0; row < std::ssize(from); ++row) {
    double degree = 0;
    for (const Link& link : arc.links[row]) degree += link.weight;
    for (const Link& link : arc.links[row]) {
      const double fresh = weighs_age ? link.freshness : 1;
      const std::array<double, kChannels> factors{1, 1, fresh / degree,
                                                  std::pow(fresh, 5) / std::sqrt(degree)};
      for (int c = 0; c < kChannels; ++c) to[link.to][c] += link.weight * factors[c] * from[row][c];
    }
  }
  return to;
}

}  // namespace

TEST_CASE("the best rows are those that a sort gives, ties and all") {
  Random random({3});
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<float> scores(random.below(700));
    for (float& score : scores) score = (static_cast<float>(random.below(1 + trial * 3)) - trial) / 4;
    const Index count = random.below(40);
    const float least = trial % 2 == 0 ? TopK::kAnyScore : kAboveZero;
    const auto open = [](Row row) { return row % 5 != 0; };
    std::vector<std::pair<float, Row>> expected;
    for (Row row{}; row < std::ssize(scores); ++row) {
      if (open(row) && scores[row] >= least) expected.emplace_back(-scores[row], row);
    }
    std::ranges::sort(expected);
    expected.resize(std::min(std::ssize(expected), count));
    std::vector<std::pair<float, Row>> found;
    for (const auto [row, score] : top_rows(scores, count, least, open)) found.emplace_back(-score, row);
    CHECK(found == expected);
  }
}

TEST_CASE("keyword scores are BM25's over stems, also in an index that has been revised") {
  Random random({5});
  Strings texts(60);
  for (std::string& text : texts) {
    for (Index i = random.below(30); i >= 0; --i)
      text += "W" + std::to_string(random.below(1 + random.below(80))) +
              (random.below(2) == 0 ? "cat " : "cats ");
  }
  // Every third text comes later, and one of the first is dropped.
  Strings first{"w0cat gone"}, later;
  std::vector<Row> first_rows{kNoRow}, later_rows;
  for (Row row{}; row < 60; ++row) {
    (row % 3 == 0 ? later : first).push_back(texts[row]);
    (row % 3 == 0 ? later_rows : first_rows).push_back(row);
  }
  TextIndex index{{}, WordIndex::of(first, 1)};
  index.texts.revise(first_rows, WordIndex::of(later, 1), later_rows);
  CHECK(index.texts.words == WordIndex::of(texts, 1).words);
  CHECK(index.texts.rows.values == WordIndex::of(texts, 1).rows.values);
  const Keywords keywords(Keywords::Weights(index, 60),
                          {Checked<Row>::borrowing(index.texts.rows.values), {}});
  const Strings query{"w0cat", "w7cat", "w31cat", "w70cat", "absent"};
  Keywords::Counts counts;
  keywords.count(query, 1, counts);
  std::vector<float> scores(60);
  keywords.find_scores(keywords.terms(counts), scores);

  std::vector<Strings> words;
  double mean = 0;
  for (const std::string& text : texts) {
    mean += words.emplace_back(words_of(text)).size() / 60.0;
    for (std::string& word : words.back()) word.resize(word.rfind('t') + 1);
  }
  for (std::size_t row = 0; row < texts.size(); ++row) {
    double expected = 0;
    for (const std::string& word : query) {
      const double having =
          std::ranges::count_if(words, [&](const Strings& one) { return std::ranges::count(one, word) > 0; });
      const double count = std::ranges::count(words[row], word);
      expected += std::log(1 + (60 - having + 0.5) / (having + 0.5)) * count * 2.2 /
                  (count + 1.2 * (0.25 + 0.75 * words[row].size() / mean));
    }
    CHECK(scores[row] == Approx(expected).margin(1e-3));
  }
}

TEST_CASE("a flow is the sum over its paths, also through a node with too many links to follow") {
  const bool star = GENERATE(false, true);
  Random random({11});
  const Index things = star ? 900 : 80;
  const Topology network = random_links(random, things, star);
  const Arcs arcs(network);
  std::vector<Load> documents;
  Masses expected(things);
  for (Row row{}; row < 30; ++row) {
    Load& document = documents.emplace_back(Load{row});
    for (int c = 0; c < kChannels; ++c) expected[row][c] = document.mass[c] = 0.1F + random.uniform();
  }
  expected = step_of(arcs[0], step_of(arcs[1], expected, 40, true), things, false);
  std::vector<Row> rows(things);
  std::iota(rows.begin(), rows.end(), kFirstRow);
  const std::vector<Mass> found = PathPropagation(arcs, documents).at({1, 0}, rows);
  for (int c = 0; c < kChannels; ++c) {
    const double scale = expected[0][c] / found[0][c];  // each channel has its own
    for (Index row = 0; row < things; ++row)
      CHECK(found[row][c] * scale == Approx(expected[row][c]).epsilon(1e-4));
  }
}

TEST_CASE("nDCG counts the first ten, and a row as often as it is right") {
  std::vector<ScoredRow> results;
  for (Row row{}; row < 12; ++row) results.push_back({row});
  CHECK(ndcg(results, std::vector<ScoredRow>{{Row{0}, 1}}) == 1);
  CHECK(ndcg(results, std::vector<ScoredRow>{{Row{10}, 1}}) == 0);
  CHECK(ndcg(results, std::vector<ScoredRow>{{Row{0}, 1}, {Row{2}, 4}}) ==
        Approx(3 / (4 + 1 / std::log2(3))));
}
