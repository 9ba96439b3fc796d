#include <map>

#include "core/network/citations/works.h"
#include "test/core/read/papers.h"

using namespace carl;
using namespace carl::test;

namespace {

constexpr int kWrites = 0;
constexpr int kCites = 1;

const std::string kPapers =
    R"({"id": "p1", "title": "Émile's one", "abstract": "x", "authors": ["A", "B", "A"], "venue": "V", "year": 2000, "references": ["p2", "p1", "gone"]})"
    "\n"
    R"({"id": "p2", "title": "Two", "authors": [{"id": 7, "name": "Seven"}], "venue": null, "year": 2001, "pages": 9})"
    "\n";

const std::string kCited =
    "id\ttitle\tyear\tdoi\treferences\n"
    "walks\tWalks, hubs and graphs: a survey\t2001\t10.1/Walks\t\n"
    "journal\tGraph Letters\t2001\t\t\n"
    "intro\tIntroduction\t2001\t\t\n"
    "twin1\tA shared title\t2001\t\t\n"
    "twin2\tA shared title\t2001\t\t\n";

std::string citing(const std::string& id, const std::string& references) {
  return fmt::format(R"({{"id": "{}", "references": [{}]}})", id, references) + '\n';
}

}  // namespace

TEST_CASE("papers become a network, and what is left out is counted") {
  Recorder report;
  const Network network = read_text(kPapers + R"({"id": "p1"})", report);
  CHECK(outline(network) ==
        "A=A B=B 7=Seven p1=Émile's one p2=Two V=V writes: A>p1 B>p1 7>p2 2000 2000 2001 cites: p1>p2 2000 "
        "appears_in: p1>V 2000 0:émile's 1:one 2:x 3:two ");
  CHECK(network.nodes[1].dois.empty());
  for (const char* line :
       {"papers (JSON): 3 records, 1 with an abstract, 3 references; the first is 'p1' (2000, 3 authors)",
        "Read 3 records: 2 papers, 3 authors, 1 venue", "1 record repeats a paper",
        "2 of 3 references resolved (66.7%): 2 by id", "1 reference is to a work outside the set",
        "1 citation left out: of the citing", "1 author or reference listed twice", "1 paper has no abstract",
        "1 paper has no venue", "\"pages\""}) {
    CHECK_THAT(report.notes, Contains(line));
  }
  CHECK_THAT(input_error([&] { read_text(kPapers + R"({"id": "p1", "title": "Another"})", report); }),
             Contains("papers:3: the id 'p1' is that of 'Émile's one' too"));
}

TEST_CASE("references resolve by DOI, and by title and year, and never by a guess") {
  const auto [reference, cited] = GENERATE(table<std::string, std::string>({
      {"https://doi.org/10.1/WALKS", "walks"},
      {"Lee A, 2001, GRAPH LETT, DOI [10.1/other, DOI 10.1/walks]", "walks"},
      {"Lee, A., WALKS, HUBS AND GRAPHS – A Survey (2001) Graph Letters, 4, p. 1", "walks"},
      {"Lee A., Walks, hubs and graphs: a survey, Graph Letters, 4, pp. 1-9, (2001)", "walks"},
      {"Lee, A. 2001. Walks, hubs and graphs: a survey. Graph Letters.", "walks"},
      {"Lee A., Walks, hubs and graphs: a survey, Graph Letters, 2001, (2002)", ""},
      {"Lee A., More walks, hubs and graphs: a survey, Graph Letters, 4, (2001)", ""},
      {"Lee A., Introduction, A book, (2001)", ""},
      {"Lee A., A shared title, A book, (2001)", ""},
  }));
  Reporter quiet;
  const Network network = read_text(kCited + "new\t\t\t\t" + reference, quiet);
  CHECK(edges_of(network, kCites) == (cited.empty() ? "" : "new>" + cited + ' '));
}

TEST_CASE("Scopus's references resolve by their place too, and with a year that is one off") {
  const std::string reference = GENERATE("Lee A., Walks, hubs and graphs: a survey, Graph Letters, (2002)",
                                         "Lee A., Another wording, Graph Letters, 4, 2, pp. 12-19, (2001)");
  Reporter quiet;
  const Network network = read_text(
      "Authors,Title,Year,Volume,Page start,References,EID\n"
      "Lee A.,\"Walks, hubs and graphs: a survey\",2001,4,12,,a\nWu B.,Hubs,2003,,,\"" +
          reference + "\",b\n",
      quiet);
  CHECK(edges_of(network, kCites) == "b>a ");
}

TEST_CASE("Web of Science's references without a DOI resolve by their place") {
  Recorder report;
  const Network network = read_text(
      "PT J\nAU Owen-Lee, A\nPY 1990\nVL 4\nBP 12\nUT a\nER\n"
      "PT J\nCR OWENLEE A, 1990, J X, V4, P12\n   Wu B, 1990, J Y, V4, P12\nUT b\nER\nEF",
      report);
  CHECK(edges_of(network, kCites) == "b>a ");
  CHECK_THAT(report.notes,
             Contains("1 of 2 references resolved (50.0%)") && Contains("1 by author, year, volume"));
}

TEST_CASE("new records resolve to a model's papers") {
  Recorder report;
  const Network model = read_text(kCited, report);

  const std::string by_title = R"("Lee A., Walks, hubs and graphs: a survey, 2001")";
  const Network fresh =
      look_up_text(model,
                   citing("a", R"("unknown", "10.1/walks", "Lee A., Another title, 2001", "intro")") +
                       citing("b", by_title + R"(, "walks", "a")"),
                   report);
  CHECK_THAT(report.notes,
             Contains("3 by id, 1 by DOI, 1 by title and year") && Contains("1 reference is an id"));
  CHECK(fresh.nodes[1].described == 2);
  CHECK(fresh.nodes[1].ids == Strings{"a", "b", "unknown", "walks", "intro"});
  CHECK(edges_of(fresh, kCites) == "a>unknown a>walks a>intro b>a b>walks ");

  const Network again = look_up_text(
      model, citing("a", R"("W1", "walks", )" + by_title) + R"({"id": "W1", "doi": "10.1/walks"})", report);
  CHECK(again.nodes[1].ids == Strings{"a", "walks"});
  CHECK(edges_of(again, kCites) == "a>walks ");

  Topology films{.nodes = {{}}};
  films.types.add("film", 0);

  CHECK_THAT(input_error([&] { look_up_text(films, kPapers); }),
             Contains("types author, paper and venue, and this one has film"));
}

TEST_CASE("aliases join names, and part them paper by paper") {
  const Folder folder;
  Recorder report;
  const auto read = [&](const std::string& rows) {
    return read_text(kPapers + R"({"id": "p3", "authors": ["B"], "venue": "A"})", report,
                     {.aliases = folder.write("aliases.csv", "Alias,ID,Type,Paper\n" + rows)});
  };
  const Network network = read("A,Z,author,\nZ,7,,\nB,B2,,p3\nA,V,Venue,\n");
  CHECK(edges_of(network, kWrites) == "7>p1 B>p1 7>p2 B2>p3 ");
  CHECK(network.nodes[0].names == Strings{"Seven", "B", "B"});
  CHECK(network.nodes[2].ids == Strings{"V"});
  CHECK_THAT(report.warnings, Contains("aliases.csv:3: the alias 'Z' was not used"));
  CHECK_THAT(input_error([&] { read("A,B,,\nB,A,,\n"); }),
             Contains("aliases.csv:2: the aliases of 'A' lead in a circle"));
  CHECK_THAT(input_error([&] { read("A,B,,\nA,C,,\n"); }),
             Contains("aliases.csv:3: 'A' is already an alias of 'B'"));
  CHECK_THAT(input_error([&] { read("A,B,film,\n"); }), Contains("aliases.csv:2: the type must be"));
}

TEST_CASE("each filter keeps what it says") {
  Recorder report;
  const auto kept = [&](const Config::Data& data) {
    return read_text(kPapers + R"({"id": "undated", "venue": {"id": 5, "name": "Five"}})", report, data)
        .nodes[1]
        .ids;
  };
  CHECK(kept({.before = 2001.5}) == Strings{"p1"});
  CHECK(kept({.since = 2001}) == Strings{"p2"});
  CHECK_THAT(report.notes, Contains("1 paper left out: no year"));
  CHECK(kept({.require_abstract = true}) == Strings{"p1"});
  CHECK(kept({.min_venue_papers = 1}) == Strings{"p1", "undated"});
  CHECK(kept({.venues = {"FIVE", "W"}}) == Strings{"undated"});
  CHECK_THAT(report.warnings, Contains("data.venues lists 'W'"));
  CHECK_THAT(input_error([&] { kept({.before = 1990}); }), Contains("none of the 3 papers"));
  CHECK_THAT(input_error([&] { kept({.columns = {{"yeer", "When"}}}); }),
             Contains("a paper has no field 'yeer'"));
}

TEST_CASE("filters give the network of a file without the papers that they drop") {
  const SyntheticSize size{300, 200, 12};
  const Index fewest = GENERATE(5, 12);
  const auto passes = [](Paper& paper) {
    if (paper.id.ends_with('7')) paper.abstract.clear();
    return *paper.year < 2013 && !paper.abstract.empty() && paper.venue;
  };
  std::map<std::string, Index> sizes;
  const std::string all = synthetic_papers(size, [&](Paper& paper) {
    if (passes(paper)) ++sizes[paper.venue->id];
    return true;
  });
  Recorder report;
  const Network filtered =
      read_text(all, report, {.before = 2013, .min_venue_papers = fewest, .require_abstract = true});
  CHECK_THAT(report.notes, Contains("fewer than data.min_venue_papers"));
  const Network expected = read_text(
      synthetic_papers(size, [&](Paper& paper) { return passes(paper) && sizes[paper.venue->id] >= fewest; }),
      report);
  CHECK(outline(filtered) == outline(expected));
  CHECK(filtered.corpus.words == expected.corpus.words);
  CHECK(filtered.corpus.texts.offsets == expected.corpus.texts.offsets);
}

TEST_CASE("the examples for AMiner select the paper's periods") {
  for (const int set : {1, 2}) {
    const Config::Data data =
        load_config({fmt::format("{}/examples/aminer-{}.yaml", CARL_SOURCE_DIR, set), "", {}}).data;
    CHECK(data.since == 1986 + 10 * set);
    CHECK(data.before == 1996 + 10 * set);
    CHECK(data.require_abstract);
  }
}

TEST_CASE("a record with no venue hides no later one, and a place does not outweigh a DOI") {
  Reporter quiet;
  const std::string twice = R"({"id": "preprint", "doi": "10.1/a"}
{"id": "article", "doi": "10.1/a", "venue": "J"})";
  CHECK(read_text(twice, quiet, {.min_venue_papers = 1}).nodes[1].ids == std::vector<std::string>{"article"});
  for (const std::string doi : {"", ", DOI 10.2/other"}) {
    const std::string text =
        "UT\tAU\tTI\tPY\tVL\tBP\tDI\tCR\na\tZhao, W\tA\t2019\t10\t1\t10.1/a\t\nb\tRoe, "
        "J\tB\t2020\t\t\t\tZhao W, 2019, J, V10, P1" +
        doi + "\n";
    CHECK(read_text(text, quiet).relations[1].edges.size() == (doi.empty() ? 1 : 0));
  }
}

TEST_CASE("references to one outside work are joined by DOI, by place or by their letters") {
  const std::vector<Works::Reference> references{
      {"White GC, 1999, BIRD STUDY, V46, P120"},
      {"WHITE G. C., 1999, BIRD STUDY S, V46, P120, DOI 10.1080/0006"},
      {"https://doi.org/10.1080/0006"},
      {"White GC, 1999, BIRD STUDY, V46, P120, DOI 10.1080/other"},
      {"Burnham K, 2002, MODEL SELECTION"},
      {"BURNHAM K., 2002, Model selection"},
      {"Burnham K, 1998, MODEL SELECTION"}};
  const auto [rows, firsts] = Works::gather(references, 1);
  const NodeSet works = Works::describe(references, firsts, 1);
  Strings ids;
  for (const Row row : rows) ids.push_back(works.ids[row]);
  CHECK(ids == Strings{"10.1080/0006", "10.1080/0006", "10.1080/0006", "10.1080/other",
                       "burnham-k-2002-model-selection", "burnham-k-2002-model-selection",
                       "burnham-k-1998-model-selection"});
}
