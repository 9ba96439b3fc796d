// Who is the same person, and which is the same venue or paper. Every record here is synthetic.
#include <fmt/ranges.h>

#include <random>
#include <set>

#include "core/read/formats/lists.h"
#include "test/core/read/papers.h"

using namespace carl;
using namespace carl::test;

namespace {

const std::string kOrcid = "0000-0002-1825-0097";
const std::string kOtherOrcid = "0000-0001-5109-3700";

/// A paper for each list of authors, with semicolons between them. An author is NAME, or NAME=ID, or
/// NAME=ORCID.
std::string papers_by(const Strings& bylines, const std::string& prefix = "p") {
  std::string text;
  for (int paper = 0; const std::string& byline : bylines) {
    Strings authors;
    for (const std::string& author : split(byline, ";")) {
      const Strings parts = split(author, "=");
      const std::string id = parts.size() > 1 ? parts[1] : "";
      authors.push_back(fmt::format(R"({{"name": "{}", "{}": "{}"}})", parts[0],
                                    id.starts_with("0000") ? "orcid" : "id", id));
    }
    text +=
        fmt::format(R"({{"id": "{}{}", "authors": [{}]}})", prefix, paper++, fmt::join(authors, ", ")) + '\n';
  }
  return text;
}

/// Each node as ID or ID<ALIAS<ALIAS, sorted.
std::string nodes_of(const NodeSet& nodes) {
  std::set<std::string> all;
  for (Row row{}; row < std::ssize(nodes.ids); ++row) {
    std::string text = nodes.ids[row];
    for (const std::string& alias : aliases_of(nodes, row)) text += '<' + alias;
    all.insert(text);
  }
  return fmt::to_string(fmt::join(all, " / "));
}

std::string people_in(const Strings& bylines, const Config::Data& data = {}) {
  Reporter quiet;
  return nodes_of(read_text(papers_by(bylines), quiet, data).nodes[0]);
}

Network read_files(const Strings& texts, const Config::Data& settings = {}) {
  const Folder folder;
  Config::Data data = settings;
  for (const std::string& text : texts)
    data.papers.push_back(folder.write(std::to_string(data.papers.size()), text));
  Reporter quiet;
  return read_network(data, {}, quiet);
}

/// Everything in a network but the order of its rows.
std::set<std::string> facts_of(const Network& network) {
  std::set<std::string> facts;
  for (const NodeSet& nodes : network.nodes) {
    facts.insert(nodes_of(nodes));
    for (Row row{}; row < std::ssize(nodes.ids); ++row) {
      facts.insert(fmt::format("{} {} {} {} {}", nodes.ids[row], nodes.names[row], nodes.times[row],
                               entry_of(nodes.texts, row), entry_of(nodes.dois, row)));
    }
  }
  for (const Relation& relation : network.relations) {
    for (const Edge& edge : relation.edges)
      facts.insert(network.nodes[relation.from].ids[edge.from] + '>' +
                   network.nodes[relation.to].ids[edge.to]);
  }
  return facts;
}

const std::string kScopusExport =
    "Authors,Author full names,Author(s) ID,Title,Year,Source title,DOI,Abstract,References,EID\n"
    "x,\"Roe, Jane (11); Wu, Bo (12)\",11;12,Walks on sparse graphs,2001,Graphs & Networks,,,,2-s2.0-1\n"
    "x,\"Wu, Bo (12)\",12,Hubs and their spokes,2002,Graphs & Networks,10.1/B,Short.,,2-s2.0-2\n";
const std::string kRisExport =
    "TY  - JOUR\nAU  - Roe, J.\nAU  - Wu, B.\nTI  - WALKS ON SPARSE GRAPHS.\nPY  - 2001\nDO  - 10.1/a\n"
    "AB  - Only here.\nJO  - The Graphs and Networks\nER  -\n"
    "TY  - JOUR\nAU  - Wu, B.\nTI  - Hubs\nPY  - 2002\nDO  - 10.1/b\nAB  - Rather longer.\nJO  - Graphs "
    "Netw.\n"
    "N1  - References: Roe, J., Walks on sparse graphs (2001) Graphs\nER  -\n";

}  // namespace

TEST_CASE("spellings are the same, fit or differ") {
  using enum Likeness;
  const auto [a, b, expected] = GENERATE(table<std::string, std::string, Likeness>({
      {"Jane Roe", "ROE, JANE", same},
      {"Jos\u00e9 Ruiz", "Jose\u0301 Ruiz", same},
      {"José Ruiz", "Jose Ruiz", same},
      {"José Ruiz", "Jos{\\'e} Ruiz", same},
      {"Kwan-Liu Ma", "Ma, Kwanliu", same},
      {"J. A. Roe", "Roe JA", same},
      {"J. A. Roe", "Roe, J.A.", same},
      {"Ann O'Hara", "Ann O’Hara", same},
      {"Jan van Dam", "van Dam, Jan", same},
      {"J. Roe", "Jane A. Roe", fits},
      {"Roe JA", "Jane Ann Roe", fits},
      {"Jane Roe", "Jane A. Roe", fits},
      {"Daumé III, Hal", "Hal Daumé III", same},
      {"de la Cruz JR", "de la Cruz, J.R.", same},
      {"Bo Wu", "Bo Wu, Jr.", fits},
      {"Jane A. Roe", "Jane B. Roe", differs},
      {"Jane Roe", "Janet Roe", differs},
      {"Anna Möller", "Anna Müller", differs},
      {"Yan Gao", "Yang Ao", differs},
      {"Jun Li", "Jun-Wei Li", differs},
      {"Wei Wang 0001", "Wei Wang 0002", differs},
      {"Wei Wang 0001", "Wei Wang", differs},
      {"Bo Wu, Jr.", "Bo Wu, Sr.", differs},
      {"a17", "A17", differs},
      {"王伟", "王薇", differs},
  }));
  CAPTURE(a, b);
  CHECK(Spelling::of_person(a).compare(Spelling::of_person(b)) == expected);
  CHECK(Spelling::of_person(b).compare(Spelling::of_person(a)) == expected);
}

TEST_CASE("names are one person where the evidence leaves one candidate") {
  const auto [bylines, people] = GENERATE(table<Strings, std::string>({
      {{"Jane Roe", "ROE, JANE", "Roe Jane", "Jane Roe"}, "Jane Roe<ROE, JANE<Roe Jane"},
      {{"Li Yang", "Yang Li", "Bo Li", "Bo Yang"}, "Bo Li / Bo Yang / Li Yang / Yang Li"},
      // Initials need more than a lack of rivals.
      {{"Jane Roe", "J. Roe"}, "J. Roe / Jane Roe"},
      {{"Jane Roe; Bo Wu", "J. Roe; B. Wu"}, "Bo Wu<B. Wu / Jane Roe<J. Roe"},
      {{"Jane Roe=" + kOrcid, "J. Doe=" + kOrcid}, "Jane Roe<J. Doe"},
      {{"Jane Roe; Bo Wu", "John Roe; Bo Wu", "J. Roe; Bo Wu"}, "Bo Wu / J. Roe / Jane Roe / John Roe"},
      {{"Jane Roe; Bo Wu", "John Roe", "J. Roe; Bo Wu"}, "Bo Wu / Jane Roe<J. Roe / John Roe"},
      {{"Jane Roe; Bo Wu", "John Roe", "J. Roe; Bo Wu", "J. Roe"}, "Bo Wu / J. Roe / Jane Roe / John Roe"},
      // A common surname needs three co-authors.
      {{"Jun Li; Bo Wu", "J. Li; Bo Wu", "Ann Li", "Cy Li"}, "Ann Li / Bo Wu / Cy Li / J. Li / Jun Li"},
      {{"Jun Li; Bo Wu; Al Po; Di Fox", "J. Li; Bo Wu; Al Po; Di Fox", "Ann Li", "Cy Li"},
       "Al Po / Ann Li / Bo Wu / Cy Li / Di Fox / Jun Li<J. Li"},
      {{"Jun A. Li; Bo Wu", "J. A. Li; Bo Wu", "Ann Li", "Cy Li"},
       "Ann Li / Bo Wu / Cy Li / Jun A. Li<J. A. Li"},
      {{"Jane Roe=7", "Roe, Jane"}, "7<Roe, Jane"},
      {{"Jane Roe=7", "Jane Roe=8", "Jane Roe"}, "7 / 8 / Jane Roe"},
      {{"Jane Roe=7; Bo Wu", "Jane Roe=8", "Jane Roe; Bo Wu"}, "7<Jane Roe / 8 / Bo Wu"},
      // Never two ids of one source, two ORCIDs, or two authors of one paper.
      {{"Jane Roe=7; Bo Wu", "Jane Roe=8; Bo Wu"}, "7 / 8 / Bo Wu"},
      {{"Jane Roe=" + kOrcid + "; Bo Wu", "Jane Roe=" + kOtherOrcid + "; Bo Wu"},
       "Bo Wu / Jane Roe (" + kOtherOrcid + ")<Jane Roe / Jane Roe (" + kOrcid + ")<Jane Roe"},
      {{"Jane Roe; J. Roe; Bo Wu", "J. Roe; Bo Wu"}, "Bo Wu / J. Roe / Jane Roe"},
      {{"Xiao-Li Wang; Xiaoli Wang"}, "Xiao-Li Wang / Xiaoli Wang"},
  }));
  CHECK(people_in(bylines) == people);
  CHECK(people_in({bylines.rbegin(), bylines.rend()}) == people);
}

TEST_CASE("data.exact_names merges only equal ids") {
  CHECK(people_in({"Jane Roe; Bo Wu=7", "ROE, JANE; B. Wu=7; Bo Wu"}, {.exact_names = true}) ==
        "7 / Bo Wu / Jane Roe / ROE, JANE");
  CHECK(read_files({kScopusExport, kRisExport}, {.exact_names = true}).nodes[1].ids.size() == 3);
}

TEST_CASE("two exports of the same papers give one network, in either order") {
  const Network network = read_files({kScopusExport, kRisExport});
  CHECK(nodes_of(network.nodes[0]) == "11<Roe, J. / 12<Wu, B.");
  CHECK(nodes_of(network.nodes[1]) == "2-s2.0-1<10.1/a / 2-s2.0-2<10.1/b");
  CHECK(network.nodes[2].ids.size() == 1);
  CHECK(network.nodes[1].dois == Strings{"10.1/a", "10.1/b"});
  CHECK(network.nodes[1].texts ==
        Strings{"Walks on sparse graphs\nOnly here.", "Hubs and their spokes\nRather longer."});
  CHECK(edges_of(network, 1) == "2-s2.0-2>2-s2.0-1 ");
  CHECK(facts_of(network) == facts_of(read_files({kRisExport, kScopusExport})));
}

TEST_CASE("papers of one title are one unless something tells them apart") {
  const auto [second, count] = GENERATE(table<std::string, int>({
      {"title,year,authors\nwalks on graphs.,2001,J. Roe", 1},
      {"pmid,title,year,authors\n9,Walks on graphs,2001,Roe J", 1},
      {"doi,title\nhttps://doi.org/10.1/A,Quite another wording", 1},
      {"doi,title,year,authors\n10.1/b,Walks on graphs,2001,Jane Roe", 2},
      {"id,title,year,authors\nq,Walks on graphs,2001,Jane Roe", 2},
      {"title,year,authors\nWalks on graphs,2002,Jane Roe", 2},
      {"title,year,authors\nWalks on graphs,2001,Bo Wu", 2},
      {"title,year,authors\nWalks on graphs,2001,John Roe", 2},
      {"title,year,authors\nWalks on graphs [Part 2],2001,Jane Roe", 2},
      {"doi,title,authors\n10.1/a,Another abstract of the meeting,Bo Wu", 2},
  }));
  CAPTURE(second);
  CHECK(std::ssize(read_files({"id,doi,title,year,authors\np,10.1/a,Walks on graphs,2001,Jane Roe", second})
                       .nodes[1]
                       .ids) == count);
}

TEST_CASE("papers that only share a made id or a BibTeX key stay apart") {
  CHECK(read_files({"title,year,authors\nEditorial,2001,Jane Roe\nEditorial,2001,Bo Wu"}).nodes[1].ids ==
        Strings{"editorial-2001-jane-roe", "editorial-2001"});
  CHECK(read_files({"@article{roe, title={Walks}}", "@article{roe, title={Hubs}}"}).nodes[1].ids ==
        Strings{"roe", "roe-hubs"});
  for (const char* text : {"@article{roe, title={Walks}, year=2001}\n@article{roe, title={Walks}, year=2015}",
                           "title,year,venue\nEditorial,2001,Nets\nEditorial,2001,Graphs",
                           "title,year,authors\nAll about C,2001,Bo Wu\nAll about C++,2001,Bo Wu"})
    CHECK(read_files({text}).nodes[1].ids.size() == 2);
}

TEST_CASE("editorials in many journals stay many papers") {
  const std::string authors = GENERATE(R"("Jane Roe")", "");
  const std::string title = GENERATE("Editorial", "A letter from the editors to the readers");
  std::string text;
  for (int journal = 0; journal < 50; ++journal) {
    text += fmt::format(R"({{"title": "{}", "year": 2001, "authors": [{}], "venue": "Journal {}"}})", title,
                        authors, journal) +
            '\n';
  }
  CHECK(read_files({text, text}).nodes[1].ids.size() == 50);
}

TEST_CASE("a merged person is shown under the commonest spelling that has a given name") {
  const auto shown = [](const Strings& bylines) { return read_files({papers_by(bylines)}).nodes[0].names; };
  CHECK(shown({"Jane Alexandra Roe=1", "Jane Roe=1", "Jane Roe=1"}) == Strings{"Jane Roe"});
  CHECK(shown({"J. Roe=1", "J. Roe=1", "Jane Roe=1"}) == Strings{"Jane Roe"});
}

TEST_CASE("a repeated record joins spellings of one author or venue, and no strangers") {
  const Network network = read_files(
      {"doi,authors,author ids,venue\n10.1/a,Anna Müller;Jane Roe,7;,Nature\n10.1/b,Jane Roe,,Nature",
       "doi,authors,venue\n10.1/a,A. Mueller;John Roe,Nature Physics\n10.1/c,John Roe,Nature Physics"});
  CHECK(nodes_of(network.nodes[0]) == "7<A. Mueller / Jane Roe / John Roe");
  CHECK(nodes_of(network.nodes[2]) == "Nature / Nature Physics");
}

TEST_CASE("two sources may give one number to two people") {
  const auto authors = [](const std::string& name) {
    return read_files({papers_by({"Jane Roe=7"}),
                       R"({"paperId": "a", "authors": [{"authorId": "7", "name": ")" + name + "\"}]}"})
        .nodes[0]
        .ids;
  };
  CHECK(authors("J. Roe") == Strings{"7"});
  CHECK(authors("Bo Wu") == Strings{"7", "7 (s2)"});
}

TEST_CASE("whatever the order of random records, the network is the same and keeps the rule's promises") {
  const Strings givens{"Jane", "J.", "Jane A.", "JANE", "John", "J. A.", "Ann"};
  const Strings surnames{"Roe", "Wu", "Day", "Möller", "Moller"};
  const Strings marks{"", "", "", "", "=1", "=2", "=" + kOrcid, "=" + kOtherOrcid};
  std::mt19937 random(1);
  const auto any = [&](const Strings& all) { return all[random() % all.size()]; };
  for (int trial = 0; trial < 200; ++trial) {
    Strings bylines(8);
    for (std::string& byline : bylines) {
      for (std::size_t authors = 1 + random() % 3; authors > 0; --authors) {
        const std::string surname = any(surnames);
        const std::string mark = any(marks);
        byline += fmt::format("{} {}{}{};", any(givens), surname, mark, mark.size() == 2 ? surname : "");
      }
    }
    Strings lines = split(papers_by(bylines), "\n");
    CAPTURE(bylines);
    const Network network = read_files(lines);
    std::ranges::shuffle(lines, random);
    REQUIRE(facts_of(network) == facts_of(read_files(lines)));
    for (Row row{}; row < std::ssize(network.nodes[0].ids); ++row) {
      std::set<std::string> ids;
      std::set<std::string> orcids;
      for (const Mention& named : mentions_of(network.nodes[0], row)) {
        if (!named.source.empty()) ids.insert(named.id);
        if (!named.orcid.empty()) orcids.insert(named.orcid);
      }
      REQUIRE(ids.size() <= 1);
      REQUIRE(orcids.size() <= 1);
    }
  }
}

TEST_CASE("new records find a model's nodes by the same rule, and never join two of them") {
  const Network model = read_files({kScopusExport, papers_by({"Ann Lee; Cy Day", "A. Lee"})});

  const auto ids = [&](const std::string& text, TypeId type) {
    return look_up_text(model, text).nodes[type].ids;
  };
  CHECK(ids(papers_by({"LEE, ANN; Jane Roe"}, "q"), 0) == Strings{"Ann Lee", "11"});
  CHECK(ids(papers_by({"J. Roe; B. Wu"}, "q"), 0) == Strings{"11", "12"});
  CHECK(ids(papers_by({"J. Roe; Di Fox"}, "q"), 0) == Strings{"J. Roe", "Di Fox"});
  CHECK(ids(papers_by({"A. Lee; Cy Day"}, "q"), 0) == Strings{"A. Lee", "Cy Day"});
  CHECK(ids(kRisExport, 0) == Strings{"11", "12"});
  CHECK(ids(kRisExport, 1) == Strings{"2-s2.0-1", "2-s2.0-2"});
  CHECK(ids(kRisExport, 2) == Strings{"Graphs & Networks"});
}

TEST_CASE("a row of aliases undoes a merge, and goes with the model") {
  const Folder folder;
  const Strings bylines{"Yu-An Chen; Bo Wu", "Yuan Chen; Bo Wu"};
  CHECK(people_in(bylines) == "Bo Wu / Yu-An Chen<Yuan Chen");
  const Config::Data data{.aliases = folder.write("a.csv", "alias,id\nYuan Chen,Yuan Chen\nBob,Bo Wu\n")};
  CHECK(people_in(bylines, data) == "Bo Wu / Yu-An Chen / Yuan Chen");

  const Network model = read_files({papers_by(bylines)}, data);
  std::filesystem::remove(data.aliases);

  CHECK(look_up_text(model, papers_by({"Bob; Yuan Chen"}, "q")).nodes[0].ids ==
        Strings{"Bo Wu", "Yuan Chen"});
}

TEST_CASE("a title is like its corrections, and unlike any other") {
  const std::string title = "Random walks on sparse river networks, part 1";
  for (const char* like :
       {"RANDOM WALKS ON SPARSE RIVER NETWORKS", "Random walks on sprase river networks: part 1", "",
        "Retracted: Random walks on sparse river networks, part 1"})
    CHECK_FALSE(are_unlike(title, like));
  for (const char* unlike :
       {"Random walks on sparse river networks, part 2", "Random walks on dense road networks, part 1",
        "Random walks on sparse", "Networks"})
    CHECK(are_unlike(title, unlike));
}
