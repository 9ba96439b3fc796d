// Names, filters, and the search by cosine.
#include "sampler/interruption.h"
#include "test/core/search/searched.h"
#include "test/support/catch.h"
#include "test/support/nearest.h"
#include "test/support/types.h"

using namespace carl;
using namespace carl::test;

namespace {

const std::string kPapers = R"(
{"id": "p1", "title": "Black holes", "authors": ["Zoë Müller", "Łukasz Søren"], "venue": "A", "year": 1990}
{"id": "p2", "title": "Black strings", "authors": ["Łukasz Søren", "D. O'Hara"], "venue": "B", "year": 1995, "references": ["p1"]}
{"id": "p3", "title": "Open strings", "authors": ["D. O'Hara", "Li Wei"], "venue": "B", "year": 2000, "references": ["p1"]}
{"id": "x/0004", "title": "Open holes", "authors": ["Li Ming", "Γιώργος Άλφα"], "venue": "C", "year": 2001})";

struct Fixture : Searched {
  explicit Fixture(const std::string& papers = kPapers) : Searched(train_on(papers, small_config("fast"))) {}
};

}  // namespace

TEST_CASE("filtered searches give what a sort of every cosine gives") {
  Fixture fixture(synthetic_papers({400, 300, 5}));
  const Model& model = fixture.model;
  const auto& histories = fixture.searcher.index().histories();
  Random random({7});
  for (int trial = 0; trial < 60; ++trial) {
    const auto node = static_cast<NodeId>(random.below(model.types.nodes()));
    const auto type = static_cast<TypeId>(random.below(3));
    const Index k = 1 + random.below(12);
    Filters filters{.min_links = random.below(4)};
    if (random.below(2) == 0) filters.since = 2006 + random.below(10);
    if (random.below(2) == 0) {
      filters.among.emplace();
      for (int i = 0; i < 30; ++i)
        filters.among->push_back(
            model.types.node(type, static_cast<Row>(random.below(model.types.count(type)))));
    }
    std::vector<NodeId> expected;
    for (const Row row : by_cosine(model, model.vectors.row(node), type, node)) {
      const NodeId other = model.types.node(type, row);
      if (std::ssize(expected) < k && histories[other].links >= filters.min_links &&
          histories[other].last_time >= filters.since.value_or(0) &&
          (!filters.among || std::ranges::count(*filters.among, other) > 0))
        expected.push_back(other);
    }
    const Query query = fixture.searcher.queries().of_nodes({&node, 1});
    const std::vector<Hit> matches = fixture.searcher.search(query, {type, k, filters, Rank::cosine}).matches;
    REQUIRE(matches.size() == expected.size());
    for (std::size_t i = 0; i < matches.size(); ++i) {
      CHECK(matches[i].cosine == Approx(cosine(query.vector(), model.vectors.row(expected[i]))).margin(1e-5));
      CHECK(matches[i].cosine ==
            Approx(cosine(query.vector(), model.vectors.row(matches[i].node))).margin(1e-5));
    }
  }
}

TEST_CASE_METHOD(Fixture, "a name is found as people type it") {
  const auto found = [&](const std::string& typed) { return about(typed).label; };
  for (const char* typed :
       {"zoe muller", "ZOË MÜLLER", "Zoe\u0308 Mu\u0308ller", "Müller, Z.", "muller", "M\\\"uller"})
    CHECK(found(std::string("author:") + typed) == "author:Zoë Müller");
  CHECK(found("Author: lukasz  soren ") == "author:Łukasz Søren");
  CHECK(found("author:Dana O’Hara") == "author:D. O'Hara");
  CHECK(found("author:ΓΙΩΡΓΟΣ ΑΛΦΑ") == "author:Γιώργος Άλφα");
  CHECK(found("author:wei li") == "author:Li Wei");
  CHECK(found("paper:BLACK holes") == "paper:p1");
  CHECK(found("paper:0004") == "paper:x/0004");
  CHECK_THAT(report.notes, Contains("Taking 'paper:BLACK holes' for paper:p1 (Black holes)"));

  CHECK_THAT(input_error([&] { found("author:li"); }),
             Contains("fits 2 authors") && Contains("author:Li Wei  (1 paper, 2000)") && Contains("Li Ming"));
  CHECK_THAT(input_error([&] { found("author:Zoe Mueller"); }),
             Contains("has no author") && Contains("Zoë Müller"));
  for (const char* typed : {"author:Anna Müller", "author:", "author:...", "paper:4"})
    CHECK_THAT(input_error([&] { found(typed); }), Contains("has no"));
  CHECK_THAT(input_error([&] { searcher.queries().of_text("xyzzy"); }), Contains("no word"));
}

TEST_CASE("a name that is one author's own tells of a better known one whom it also fits") {
  Fixture fixture(kPapers + R"(
{"id": "q1", "title": "Black stars", "authors": ["Ann Roe"]}
{"id": "q2", "title": "Open stars", "authors": ["Ann B. Roe"]}
{"id": "q3", "title": "Open rings", "authors": ["Ann B. Roe"]})");
  CHECK(fixture.about("author:ann b roe").label == "author:Ann B. Roe");
  CHECK_THAT(fixture.report.notes, !Contains("also fits"));
  CHECK(fixture.about("author:ann roe").label == "author:Ann Roe");
  CHECK_THAT(fixture.report.notes,
             Contains("with 1 paper. The name also fits author:Ann B. Roe, with 2 papers"));
}

TEST_CASE_METHOD(Fixture, "filters go by links, last years and lists") {
  const Query text = searcher.queries().of_text("black strings");
  CHECK(ids(text, kAuthor, {.min_links = 2}) == Strings{"D. O'Hara", "Łukasz Søren"});
  CHECK(ids(text, kAuthor, {.min_links = 2, .since = 1996}) == Strings{"D. O'Hara"});
  CHECK(ids(text, kPaper, {.since = 2000}) == Strings{"p3", "x/0004"});  // being cited is not being active
  CHECK(ids(text, kPaper, {.before = 2000}) == Strings{"p1", "p2"});
  CHECK(ids(text, kAuthor, {.since = 2000, .before = 1996}) == Strings{"D. O'Hara"});
  const auto among = searcher.find_candidates(kAuthor, {"muller", "author:Li Wei", "Li", "Nobody"});
  CHECK(ids(text, kAuthor, {.among = among}) == Strings{"Li Wei", "Zoë Müller"});
  CHECK_THAT(report.warnings, Contains("of the model: Nobody") && Contains("need an id: Li"));
  CHECK_THAT(input_error([&] { searcher.find_candidates(kAuthor, {"Nobody"}); }), Contains("none of"));
}

TEST_CASE_METHOD(Fixture, "a long list of names can be stopped at any entry, as at a server's time limit") {
  int polls = 0;
  const Interruptible stoppable([&] {
    if (++polls == 50) throw std::runtime_error("stopped");
  });
  CHECK_THROWS_WITH(searcher.find_candidates(kAuthor, Strings(100, "muller")), "stopped");
}

TEST_CASE_METHOD(Fixture, "what a query is linked to can be left out") {
  const Filters unlinked{.exclude_linked = true};
  const Query author = about("author:soren");
  CHECK(ids(author, kAuthor, unlinked) == Strings{"Li Ming", "Li Wei", "Γιώργος Άλφα"});
  CHECK(ids(author, kPaper, unlinked) == Strings{"p3", "x/0004"});
  CHECK(ids(author, kVenue, unlinked) == Strings{"C"});
  CHECK(ids(about("paper:p2"), kPaper, unlinked) == Strings{"p3", "x/0004"});

  const Query paper = submission(R"({"id": "s", "title": "holes", "authors": ["Zoë Müller", "Nobody"]})");
  CHECK(ids(paper, kAuthor, unlinked) == Strings{"D. O'Hara", "Li Ming", "Li Wei", "Γιώργος Άλφα"});
  CHECK_THAT(report.notes, Contains("left out its 1 author (Zoë Müller) and their 1 co-author") &&
                               Contains("'Nobody' is not in the model"));
  // Another spelling is no way round a conflict of interest.
  const Query spelt = submission(R"({"id": "s", "title": "holes", "authors": ["Dana M. OHara"]})");
  CHECK(ids(spelt, kAuthor, unlinked) == Strings{"Li Ming", "Zoë Müller", "Γιώργος Άλφα"});
  CHECK_THAT(report.notes, Contains("its author 'Dana M. OHara' may be 1 author (D. O'Hara)"));
}

TEST_CASE("co-authors are left out where authors are so few as to be hubs, and under a long name") {
  Fixture fixture;
  fixture.model.hubs = {kAuthor, kVenue};
  const Query paper = fixture.submission(
      R"({"id": "s", "title": "holes", "authors": ["Dominique Christopher Alexander O'Hara"]})");
  CHECK(fixture.ids(paper, kAuthor, {.exclude_linked = true}) ==
        Strings{"Li Ming", "Zoë Müller", "Γιώργος Άλφα"});
}
