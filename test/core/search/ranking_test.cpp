// The learned ranking, as a user meets it.
#include <set>

#include "core/read/given_nodes.h"
#include "core/store/model_store.h"
#include "test/core/search/searched.h"
#include "test/support/catch.h"

using namespace carl;
using namespace carl::test;

namespace {

const Model& fitted_model() {
  static const Model model = [] {
    int number = 0;
    const auto edit = [&](Paper& paper) {
      if (++number % 600 == 7) paper.abstract += " Xenopus";
      return true;
    };
    return train_on(synthetic_papers({1200, 900, 6}, edit), small_config("fast", {"train.max_steps=200"}));
  }();
  return model;
}

struct Fitted : Searched {
  Fitted() : Searched(fitted_model()) {}
};

const std::string kFewPapers = R"(
{"id": "p1", "title": "Black holes", "abstract": "entropy", "authors": ["Ann", "Bo"], "venue": "A", "year": 1990, "references": ["classic", "once"]}
{"id": "p2", "title": "Black strings", "authors": ["Cy", "Bo"], "venue": "B", "year": 1995, "doi": "10.1000/two", "references": ["p1", "classic"]}
{"id": "p3", "title": "Open strings", "authors": ["Cy", "Di"], "venue": "B", "year": 2000, "references": ["p1", "other"]}
{"id": "p4", "title": "Open doors", "authors": ["Ed"], "venue": "C", "year": 2001, "references": ["other"]})";

constexpr TypeId kReference = 3;

struct Few : Searched {
  explicit Few(Model given = train_on(kFewPapers, small_config("fast"))) : Searched(std::move(given)) {}

  Reason reason(const Query& query, TypeId type, const std::string& id) {
    for (const Hit& hit : searcher.search(query, {.type = type, .reasons = true}).matches) {
      if (id_of(model, hit.node) == id) return hit.reason;
    }
    throw std::logic_error(id + " is not among the results");
  }
  Model extended(const std::string& lines) { return updated(model, adding(lines), report); }
};

}  // namespace

TEST_CASE_METHOD(Fitted,
                 "k results come back whenever k nodes pass, and a score does not depend on the filters") {
  const auto& histories = searcher.index().histories();
  Random random({7});
  for (int trial = 0; trial < 80; ++trial) {
    const auto node = static_cast<NodeId>(random.below(model.types.nodes()));
    SearchOptions options{static_cast<TypeId>(random.below(3)), 1 + random.below(trial % 4 == 0 ? 1500 : 12)};
    Filters& filters = options.filters;
    if (trial % 2 == 1) filters = {.min_links = random.below(9), .before = 2007 + random.below(10)};
    const auto passes = [&](NodeId other) {
      return other != node && histories[other].links >= filters.min_links &&
             histories[other].first_time < filters.before.value_or(1e9);
    };
    Index passing = 0;
    for (NodeId other = model.types.first(options.type); other < model.types.end(options.type); ++other)
      passing += passes(other) ? 1 : 0;

    const std::vector<Hit> hits = searcher.search(searcher.queries().of_nodes({&node, 1}), options).matches;
    REQUIRE(std::ssize(hits) == std::min(options.k, passing));
    CHECK(std::ranges::is_sorted(hits, std::greater{}, &Hit::score));
    CHECK(std::ranges::all_of(hits, passes, &Hit::node));
    if (hits.empty()) continue;
    const Hit alone = searcher.score_pairs(std::vector{std::pair(node, hits.back().node)}, {}).at(0);
    CHECK(alone.score == Approx(hits.back().score).margin(1e-3));
    CHECK(alone.cosine ==
          Approx(cosine(model.vectors.row(node), model.vectors.row(alone.node))).margin(1e-5));
  }
}

TEST_CASE_METHOD(
    Fitted, "a title or a whole text finds its paper, and a word too rare for the encoder finds its texts") {
  const NodeSet& papers = model.nodes[kPaper];
  for (Row row{}; row < 1200; row = Row{row + 37}) {
    const Query query = searcher.queries().of_text(papers.names[row]);
    CHECK(name_of(model, searcher.search(query, {kPaper, 1}).matches.at(0).node) == papers.names[row]);
    const Query whole = searcher.queries().of_text(papers.texts[row]);
    CHECK(ranked(whole, {kPaper, 1}) == Strings{papers.ids[row]});
  }
  REQUIRE(std::ranges::count(model.vocabulary.words, "xenopus") == 0);
  const Query rare = searcher.queries().of_text("XENOPUS xyzzy");
  Strings found = ranked(rare, {kPaper, 10});
  CHECK(found.size() == 10);
  CHECK(std::set(found.begin(), found.begin() + 2) == std::set{papers.ids[6], papers.ids[606]});
  CHECK_THAT(report.notes, Contains("no paper has the word xyzzy"));
  CHECK_THAT(input_error([&] { ranked(rare, {.type = kPaper, .rank = Rank::cosine}); }),
             Contains("give it a vector"));
}

TEST_CASE_METHOD(Fitted, "seeds add up, and an unlike one pushes its own results down") {
  const std::vector nodes{model.types.node(kPaper, Row{900}), model.types.node(kPaper, Row{1000}),
                          model.types.node(kAuthor, Row{5})};
  QueryMaker& queries = searcher.queries();
  const Strings together = ranked(queries.of_nodes(nodes), {kPaper, 60});
  for (const NodeId node : nodes) {
    CHECK(std::ranges::count(together, id_of(model, node)) == 0);
    const Strings alone = ranked(queries.of_nodes({&node, 1}), {kPaper, 10});
    CHECK(std::ranges::find_first_of(together, alone) != together.end());
  }
  const Rank rank = GENERATE(Rank::learned, Rank::cosine);
  Query query = queries.of_nodes(std::span(nodes).first(1));
  const auto likeness_to_second = [&] {
    double sum = 0;
    for (const Hit& hit : searcher.search(query, {.type = kPaper, .k = 30, .rank = rank}).matches)
      sum += cosine(model.vectors.row(hit.node), model.vectors.row(nodes[1]));
    return sum;
  };
  const double before = likeness_to_second();
  queries.add_unlike(std::span(nodes).subspan(1, 1), query);
  CHECK(likeness_to_second() < before);
}

TEST_CASE_METHOD(Fitted, "a stored model ranks as it did in memory") {
  REQUIRE(model.scorers.contains({Form::text, kPaper, kAuthor}));
  const Folder folder;
  save_model(model, folder / "model");
  Searched loaded(load_model(folder / "model"));
  for (const TypeId type : {kAuthor, kPaper, kVenue}) {
    const std::string& text = model.nodes[kPaper].texts[50];
    CHECK(loaded.ranked(loaded.searcher.queries().of_text(text), {type, 30}) ==
          ranked(searcher.queries().of_text(text), {type, 30}));
    CHECK(loaded.ranked(loaded.about("author:Author 9"), {type, 30}) ==
          ranked(about("author:Author 9"), {type, 30}));
  }
}

TEST_CASE("a list whose weights lost to cosine ranks by cosine, also once it is stored") {
  Model model = fitted_model();
  model.scorers.at({Form::text, kPaper, kAuthor}).rank = Rank::cosine;
  const Folder folder;
  save_model(model, folder / "model");
  Searched loaded(load_model(folder / "model"));
  const Query query = loaded.searcher.queries().of_text(model.nodes[kPaper].texts[50]);
  REQUIRE(query.seeds.front().form == Form::text);
  CHECK(loaded.ranked(query, {kAuthor, 20}) ==
        loaded.ranked(query, {.type = kAuthor, .k = 20, .rank = Rank::cosine}));
}

TEST_CASE("a word finds the other forms of its stem, after its own") {
  Searched few(train_on(R"(
{"id": "a", "title": "Notes", "abstract": "on modeling by Andrew", "authors": ["Ann"]}
{"id": "b", "title": "Notes", "abstract": "on strings by Andrews", "authors": ["Ann"]}
{"id": "c", "title": "Open string", "abstract": "in brief", "authors": ["Bo"]}
{"id": "d", "title": "Open strings", "abstract": "at length", "authors": ["Bo"]})",
                        small_config("fast")));
  const auto found = [&](const std::string& text, Index k) {
    return few.ranked(few.searcher.queries().of_text(text), {kPaper, k});
  };
  CHECK(found("modelling", 1) == Strings{"a"});
  CHECK(found("Andrews", 2) == Strings{"b", "a"});
  CHECK(found("Andrew", 2) == Strings{"a", "b"});
  CHECK(found("Open string", 2) == Strings{"c", "d"});
  CHECK(found("Open strings", 2) == Strings{"d", "c"});
}

TEST_CASE_METHOD(Few, "a result has a reason, and a paper a description") {
  const Reason expert = reason(searcher.queries().of_text("entropy of holes"), kAuthor, "Bo");
  CHECK(ids_of(expert.closest).at(0) == "p1");
  CHECK(std::set(expert.words.begin(), expert.words.end()) == std::set<std::string>{"entropy", "holes"});
  CHECK(ids_of(reason(about("author:Ann"), kAuthor, "Cy").shared) == Strings{"Bo"});
  CHECK(ids_of(reason(about("paper:p2"), kPaper, "p3").shared) == Strings{"Cy", "B", "p1"});

  const auto described = [&](const std::string& node) {
    return searcher.index().describe(searcher.queries().find(node)).text();
  };
  CHECK(described("paper:p2") == "authors: Cy; Bo | venue: B | year: 1995 | doi: 10.1000/two | citations: 0");
  CHECK(described("paper:p1") == "authors: Ann; Bo | venue: A | year: 1990 | citations: 2");
  CHECK(described("reference:classic") == "citations: 2");
  CHECK(described("author:Bo").empty());
}

TEST_CASE_METHOD(Few, "outside works link the papers that share them, and change no other vector") {
  CHECK(model.nodes.at(kReference).ids == Strings{"classic", "other"});
  CHECK(ranked(searcher.queries().of_text("doors"), {kReference, 1}) == Strings{"other"});
  const Query draft = submission(R"({"id": "s", "title": "xyzzy", "references": ["classic"]})");
  CHECK(ids_of(reason(draft, kPaper, "p2").shared) == Strings{"classic"});
  CHECK(ids(draft, kReference, {.exclude_linked = true}) == Strings{"other"});

  const Model without = train_on(kFewPapers, small_config("fast", {"ranking.outside_works=0"}));
  CHECK(without.types.size() == 3);
  CHECK(std::ranges::equal(without.vectors.all().values, model.vectors.slice(0, without.vectors.rows())));
}

TEST_CASE_METHOD(Few, "an extended model has the new words, and a reference becomes its paper") {
  const Folder folder;
  save_model(
      extended(
          R"({"id": "classic", "title": "Quasars", "abstract": "of yore", "authors": ["Ed"], "year": 1960}
      {"id": "p5", "title": "Open", "authors": ["Di"], "year": 2002, "references": ["other", "fresh"]}
      {"id": "p6", "title": "Black", "authors": ["Di"], "year": 2002, "references": ["fresh", "lone"]})"),
      folder / "model");
  Few grown(load_model(folder / "model"));
  CHECK(grown.ranked(grown.searcher.queries().of_text("yore"), {kPaper, 1}) == Strings{"classic"});
  CHECK(grown.model.nodes[kReference].ids == Strings{"other", "fresh"});
  const auto citations = [&](const std::string& node) {
    return grown.searcher.index().describe(grown.searcher.queries().find(node)).citations;
  };
  CHECK(citations("paper:classic") == 2);
  CHECK(citations("reference:other") == 3);
  CHECK(std::ranges::equal(grown.about("reference:other").vector(), about("reference:other").vector()));
}

TEST_CASE_METHOD(Few, "a new node of any type is a query, by its edges") {
  const auto given = [&](GivenNode node) {
    return searcher.queries().of_records(network_of(model, {&node, 1})).at(0);
  };
  const Query author = given({.type = "Author", .edges = {{"writes", {"p4"}}}});
  CHECK(ranked(author, {kAuthor, 1}) == Strings{"Ed"});
  const Query paper =
      given({.type = "paper", .text = "black", .edges = {{"writes", {"Ed"}}, {"~cites", {"p3"}}}});
  CHECK(ids(paper, kPaper, {.exclude_linked = true}) == Strings{"p1", "p2", "p4"});
  CHECK_THAT(input_error([&] { given({.type = "venue", .edges = {{"writes", {"Ed"}}}}); }),
             Contains("no relation 'writes'; it has appears_in"));
}

TEST_CASE("the paper's preset and the text-free ones keep no outside works, and rank by cosine") {
  Few few(train_on(kFewPapers, small_config(GENERATE("paper", "deepwalk", "line"))));
  CHECK(few.model.types.size() == 3);
  CHECK(few.model.scorers.empty());
  for (const Hit& hit : few.searcher.search(few.about("paper:p1"), {kPaper}).matches)
    CHECK(hit.score == hit.cosine);
}

TEST_CASE("stored models are ranked with what they hold") {
  const std::filesystem::path store = CARL_SOURCE_DIR "/test/core/store";
  Searched third(load_model(store / "format_3"));
  const Hit best = third.searcher.search(third.about("author:Author 1"), {kAuthor}).matches.at(0);
  CHECK(id_of(third.model, best.node) == "Author 4");
  CHECK(best.score == Approx(9.3062).margin(1e-3));  // its features still mean what they did

  Searched earlier(load_model(store / GENERATE("format_1/model", "format_2")));
  const NodeSet& papers = earlier.model.nodes[kPaper];
  const Hit titled =
      earlier.searcher.search(earlier.searcher.queries().of_text(papers.names[7]), {kPaper}).matches.at(0);
  CHECK(id_of(earlier.model, titled.node) == papers.ids[7]);
  CHECK(titled.score > 30);
}
