#include <set>

#include "core/topics/find_topics.h"
#include "core/topics/labels.h"
#include "core/topics/subjects.h"
#include "core/topics/title_terms.h"
#include "test/core/map/planted.h"
#include "test/support/catch.h"
#include "test/support/support.h"

using namespace carl;
using namespace carl::test;

namespace {

/// The best terms of each group of titles.
std::vector<Label> terms_of(const std::vector<std::vector<std::string_view>>& groups) {
  std::vector<std::string_view> titles;
  std::vector<int> topics;
  std::vector<std::vector<Index>> members;
  for (const auto& group : groups) {
    members.emplace_back();
    for (const std::string_view title : group) {
      members.back().push_back(std::ssize(titles));
      topics.push_back(static_cast<int>(members.size()));
      titles.push_back(title);
    }
  }
  const TitleTerms terms(titles, topics);
  std::vector<Label> labels(groups.size());
  std::ranges::transform(members, labels.begin(), [&](const auto& group) { return terms.best(group, 3); });
  return labels;
}

}  // namespace

TEST_CASE("topics are the planted subjects, on any number of threads") {
  const Model model = planted_model(GENERATE(200, 1000, 12'000));
  const Topics topics = find_topics(model, 1);
  CHECK(std::ranges::equal(find_topics(model, 3).subtopic_of, topics.subtopic_of));
  CHECK(topics.type == kPaper);
  REQUIRE(topics.broad_count() == kSubjects);
  std::set<std::pair<int, TopicId>> pairs;
  for (int row = 0; const TopicId subtopic : topics.subtopic_of)
    pairs.emplace(row++ % kSubjects, topics.broad(subtopic));
  REQUIRE(pairs.size() == kSubjects);
  for (const auto& [subject, topic] : pairs) CHECK(topics.all[topic].terms.at(0) == kPlantedPhrases[subject]);
}

TEST_CASE("a node in no topic joins that of its subject, and no other node moves") {
  Model model = planted_model(400);
  const Topics before = find_topics(model, 1);
  Topics& topics = model.topics.emplace(before);
  for (int row = 360; row < 400; ++row) topics.subtopic_of[row] = kNoTopic;
  place_in_topics(model, 2);
  for (int row = 0; row < 400; ++row) {
    CHECK(topics.broad(topics.subtopic_of[row]) == before.broad(before.subtopic_of[row]));
    if (row < 360) CHECK(topics.subtopic_of[row] == before.subtopic_of[row]);
  }
}

TEST_CASE("a topic is found by its id, its name or a term") {
  const Model model = planted_model(8);
  const Topics topics{
      kPaper, {{kNoTopic, {"a", "b"}}, {kNoTopic, {"c"}, "Mine"}, {0, {"a"}}, {1, {"d"}}, {1, {"b"}}}};
  CHECK(topics.id(4) == "2.2");
  CHECK(find_topic(model, topics, " 2.2") == 4);
  CHECK(find_topic(model, topics, "MINE") == 1);
  CHECK(find_topic(model, topics, "A, b") == 0);
  CHECK_THAT(input_error([&] { find_topic(model, topics, "3"); }),
             Contains("its topics are:\n  1  a, b\n  2  Mine"));
}

TEST_CASE("an even sample has every kind of items that take turns") {
  const Index kinds = GENERATE(2, 3, 4, 10);
  std::set<Index> seen;
  for (const Index place : even_sample(100 * kinds, 100)) seen.insert(place % kinds);
  CHECK(std::ssize(seen) == kinds);
}

TEST_CASE("terms are whole phrases in their plainest spelling, without the words that all titles share") {
  CHECK(terms_of({{"On the Entropy of Black Holes", "The charge of black holes", "Of the black hole",
                   "The Black Holes of $\\cal N$"},
                  {"The vacuum of SU(2)", "Of the SU(2), at large N", "The SU(2) of large N",
                   "Large N of the sky"},
                  {"The loops of Yang-Mills", "Yang-Mills of the \\alpha",
                   "Of the \\alpha Yang-Mills \\alpha", "The \\alpha of 1999"}}) ==
        std::vector<Label>{{"black holes"}, {"large N", "SU(2)"}, {"Yang-Mills"}});
  CHECK(terms_of({{"宇宙の歴史", "宇宙の構造", "初期の宇宙"}, {"経済の理論", "日本の経済", "経済の成長"}}) ==
        std::vector<Label>{{"宇宙"}, {"経済"}});
  CHECK(alike("light-front", "light front"));
  CHECK(alike("theories", "theory"));
  CHECK_FALSE(alike("supergravity", "superstring"));
}
