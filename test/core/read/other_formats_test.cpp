// The formats of reference managers and of APIs, workbooks, and cells that are easily misread. The records
// that are written here are synthetic.
#include <fmt/ranges.h>

#include "core/io/workbook.h"
#include "core/read/formats/markup.h"
#include "test/core/read/papers.h"
#include "test/support/workbooks.h"

using namespace carl;
using namespace carl::test;

namespace {

std::string seed(const std::string& name) {
  return read_file(CARL_SOURCE_DIR "/test/fuzz/seeds/" + name);
}

/// From a column of authors.
std::string authors_in(const Strings& cells) {
  const std::string text = fmt::format("id,authors\np,\"{}\"\n", fmt::join(cells, "\"\np,\""));
  return replaced(replaced(records(text), "p|||", ""), "||||\n", "");
}

}  // namespace

TEST_CASE("each format gives its records, with any line ends") {
  const auto [name, expected] = GENERATE(table<std::string, std::string>({
      {"bibtex/scholar",
       "lee2001|Walks on Graphs: 5% more||Lee, Ann/Müller, Jörg/The A and B Group/|Graph "
       "Letters|2001||10.1/a_b\n"
       "wu2002|Hubs||Wu, Bo/A. Lee/François Roy/|Hubs 2002|2002||\n"},
      {"bibtex/web-of-science",
       "WOS:1|A [wrapped] title|Text.|Lee, Ann/Wu, Bo/|GRAPH LETTERS & NOTES|2001|"
       "Wu B, 1999, J X, V4, P12, DOI 10.1/b/Roe J, 1998, BOOK/|\n"},
      {"tagged_lines/ris",
       "2-s2.0-1|Walks on graphs|Text that goes on.|Lee, A./Wu, Bo/|Graph Letters|2001|"
       "Ng, A., Hubs and spokes (1999) J, 1/Ng, B., (1998) K/|10.1/a\n"
       "walks-on-graphs-2001|Walks on graphs||Lee, Ann/Wu, B./||2001||\n"},
      {"tagged_lines/medline",
       "1|Walks on graphs.|Text.|Lee, Ann/A Group/|Graph letters|2001||10.1/a\n2|Hubs.||Lee A/|Graph "
       "Lett|||\n"},
      {"json/csl", "k|Walks||Lee, Ann/A Group/|V|2001||\n"},
      {"json/crossref", "10.1/a|Walks|Text & more|||2001|10.1/b/Wu, 1999, V4, P1/|10.1/a\n"},
      {"json/semantic-scholar", "a|Walks||7=A. Lee/||2001|Hubs/|10.1/a\n"},
      {"json/arxiv", "0704.0010|Walks on n graphs||Lee, A./|Graph Lett|2007||\n"},
      {"json/openreview", "n|Walks||~Ann_Lee1=Ann Lee/||2020||\n"},
  }));
  CHECK(records(seed(name)) == expected);
  if (!name.starts_with("json")) CHECK(records(replaced(seed(name), "  ", "\u00A0 ")) == expected);
  CHECK(records("\uFEFF" + replaced(seed(name), "\n", "\r\n")) == expected);
}

TEST_CASE("an entry takes its venue and year from its crossref, and editors stand in for authors") {
  CHECK(records("@inproceedings{a, title={A}, crossref={C}}\n@proceedings{c, title={Proc}, editor={Bo Wu}, "
                "year=2020}") == "c|Proc||Bo Wu/||2020||\na|A|||Proc|2020||\n");
}

TEST_CASE("the page of an API may break its lines between records") {
  for (const std::string gap : {",\n", "\n,"})
    CHECK(records(R"({"data": [{"paperId": "a"})" + gap + R"({"paperId": "b"}]})") == "a|||||||\nb|||||||\n");
}

TEST_CASE("ORCIDs go to the authors whom they name") {
  for (const char* name : {"bibtex/web-of-science", "tagged_lines/medline", "json/csl"}) {
    const std::string text = seed(name);
    TextFile file("papers", text);
    Reporter quiet;
    const std::vector<Mention> authors = papers_in(file, quiet, false, {}).at(0).authors;
    CHECK(authors.at(0).orcid == "0000-0002-1825-0097");
    CHECK(authors.at(1).orcid.empty());
  }
}

TEST_CASE("a broken entry is named by its line, and costs no other") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"\n@article{a, title = {One,\n}\n@article{b, title = {Two}}", "papers:2: "},
      {"@article{a, title = {One}},\n year = {2001}}\n@article{b, title = {Two}}",
       "papers:1: a closing brace too many"},
      {"TY  - JOUR\nTI  - One\nTY  - JOUR\nID  - b\nTI  - Two\nER  -\n", "papers:1: the record has no ER"},
      {"PMID- a\nDP  - 2001\nTI  – One\n\nPMID- b\nTI  - Two\n", "papers:1: line 3 starts with no tag"},
  }));
  CHECK_THAT(reading_error(text), Contains(message));
  Reporter quiet;
  CHECK(records(text, quiet, true) == "b|Two||||||\n");
}

TEST_CASE("a workbook gives its fullest sheet, with its dates, and says which it left") {
  Recorder report;
  CHECK(records(workbook_of(seed("workbook/parts")), report, false) == "101|Walks on graphs||||2001||\n");
  CHECK_THAT(report.warnings, Contains("Two"));
  const std::string archive = seed("workbook/archive");
  CHECK(records(archive) == "1|Walks on graphs||Ann Lee/Bo Wu/||2001||\n");
  for (std::size_t length = kZipMark.size(); length < archive.size(); length += 97)
    REQUIRE_THAT(reading_error(archive.substr(0, length)), Contains("damaged or cut short"));
}

TEST_CASE("a workbook that unpacks past the limit is refused") {
  const std::string limit = "more than the limit of 256 MB";
  CHECK_THAT(reading_error(workbook_of(std::string(kMaxWorkbookBytes + 1, ' '))), Contains(limit));
  std::string rows;
  for (int row = 0; row < 300; ++row) rows += R"(<row><c t="s"><v>0</v></c></row>)";
  CHECK_THAT(reading_error(
                 workbook_of(fmt::format("<w><sheetData>{}</sheetData></w>\f\f<sst><si><t>{}</t></si></sst>",
                                         rows, std::string(1 << 20, 'x')))),
             Contains(limit));
}

TEST_CASE("any other format is refused by name, with what to do") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"\xD0\xCF\x11\xE0\xA1\xB1", "damaged or cut short"},
      {"PAR1\x15\x04",
       "Parquet, which CARL does not read; in Python, use "
       "carl.train(papers=pandas.read_parquet(\"papers\"))"},
      {"<?xml version=\"1.0\"?>\n<graphml/>", "networkx.read_graphml"},
      {"%PDF-1.4\n", "a PDF document"},
      {"<?xml version=\"1.0\"?>\n<records/>", "this is XML"},
      {"%0 Journal Article\n%T Walks\n", "EndNote's tagged format, which CARL does not read; export"},
  }));
  CHECK_THAT(reading_error(text), Contains(message));
}

TEST_CASE("a file with no authors, years or text lists the fields that went unused") {
  for (const char* text : {"title,Penned by,When\nWalks,Ann Lee,2001\n",
                           R"({"title": "Walks", "Penned by": "Ann Lee", "When": 2001})"}) {
    Recorder report;
    records(text, report, false);
    CHECK_THAT(report.warnings,
               Contains("no record has authors, or a year") && Contains(R"("Penned by", "When")"));
    CHECK(records(text, {{"authors", "Penned by"}, {"year", "When"}}) ==
          "walks-2001|Walks||Ann Lee/||2001||\n");
  }
}

TEST_CASE("text is decoded as data.encoding says, and never by a guess") {
  const Folder folder;
  Reporter quiet;
  const auto authors = [&](const std::string& bytes, const std::string& encoding) {
    return read_network({.papers = {folder.write("a.csv", bytes)}, .encoding = encoding, .skip_bad = true},
                        {}, quiet)
        .nodes[0]
        .ids;
  };
  const std::string latin = "id,authors\n1,Bo Wu\n2,Ann M\xF6ller\n3,Ann M\xFCller\n";
  const Strings three{"Bo Wu", "Ann Möller", "Ann Müller"};
  CHECK_THAT(input_error([&] { authors(latin, "utf-8"); }),
             Contains("a.csv:3: ") && Contains("data.encoding"));
  CHECK(authors(latin, "windows-1252") == three);
  CHECK(authors("\uFEFFid,authors\n1,Bo Wu\n2,Ann Möller\n3,Ann Müller\n", "windows-1252") == three);
  CHECK(authors("id,authors\n1,\xCD\xF5\xCE\xB0\n", "GBK") == Strings{"王伟"});
  CHECK_THAT(reading_error("{\"id\": 1}\n{\"id\": \"\xFF\"}"),
             Contains("papers:2: ") && Contains("not valid"));
  CHECK(records("{\"id\": 1, \"title\": \"a\xFF\", \"n_citation\": 0}") == "1|a\uFFFD||||||\n");  // AMiner's
}

TEST_CASE("cells of authors give people, and nothing else") {
  for (const std::string one :
       {"De Luca, Maria Teresa", "Da Silva, Ana Paula", "Smith, John, Jr.", "van der Berg, Jan Peter"})
    CHECK(authors_in({one}) == one + '/');
  CHECK(authors_in({"Roe, Jane", "García Márquez, Gabriel José"}) ==
        "Roe, Jane/García Márquez, Gabriel José/");
  CHECK(authors_in({"Di Zhang, Bo Li"}) == "Di Zhang/Bo Li/");
  CHECK(authors_in({"Roe JA, Wu B Jr; A Group"}) == "Roe JA/Wu B Jr/A Group/");
  CHECK(authors_in({"Roe J, Wu B.", "Wu B, Day C.", "Roe J; Food and Drink Group."}) ==
        "Roe J/Wu B/Wu B/Day C/Roe J/Food and Drink Group/");
  CHECK(authors_in({"Ann Lee, Bo Wu"}) == "Ann Lee/Bo Wu/");
  CHECK(authors_in({"Roe J, Wu B."}) == "Roe J/Wu B/");
  CHECK(authors_in({"Ann Lee; Maria\nRossi; Bo Wu"}) == "Ann Lee/Maria Rossi/Bo Wu/");
  CHECK(authors_in({"null Lee; Bo Wu; ...; Cy Day"}) == "Lee/Bo Wu/Cy Day/");
  CHECK(
      records("Item Title,Item DOI,Authors\nT,10.1/a,Ann LeeBo McDonaldÉva KISSRavi S.Cy Day Jr.Di Fox\n") ==
      "10.1/a|T||Ann Lee/Bo McDonald/Éva KISS/Ravi S./Cy Day Jr./Di Fox/||||10.1/a\n");
}

TEST_CASE("counts, rounded numbers and placeholders make no nodes or edges") {
  CHECK(records("id,title,Cites\n1,A,2\n2,B,1\n") == "1|A||||||\n2|B||||||\n");
  CHECK(records("id,references\n101.0,\n102.0,101.0\n") == "101|||||||\n102||||||101/|\n");
  CHECK(records("id,authors,author ids\np,Ann Lee,5.72E+10\n") == "p|||Ann Lee/||||\n");
  for (const std::string rest : {" (2014) 3:3 (1-9)", ", v12 n3 p1-4 2014"})
    CHECK(records("title\tSource\nA\t3 Letters" + rest) == "a-2014|A|||3 Letters|2014||\n");
  CHECK(
      records(
          R"({"id": "W1", "primary_location": {"source": {"id": "https://openalex.org/S4317411217", "display_name": "Deleted Journal"}},
      "authorships": [{"author": {"id": "https://openalex.org/A5317838346", "display_name": "Deleted Author"}, "raw_author_name": "Bo Wu"},
      {"author": {"id": "https://openalex.org/A5317838346", "display_name": "Deleted Author"}}]})") ==
      "W1|||Bo Wu/||||\n");
}

TEST_CASE("only a notice of copyright is cut from an abstract") {
  for (const std::string kept :
       {"Doses were (a) 5 mg, (b) 10 mg and (c) 20 mg. All helped.", "We gave (a) 1, (b) 10, (c) 2000 mg.",
        "We used Matlab© 2019 for this.", "It was best. (c) 1999 patients took part."}) {
    CHECK(without_notice(kept) == kept);
    CHECK(without_notice(kept + " © 2001 A Press.") == kept);
    CHECK(without_notice(kept + " (c) 2001 A Press. All rights reserved.") == kept);
  }
}

TEST_CASE("real samples of further formats give their listed counts", "[.][real]") {
  const auto [name, count, abstracts, title, authors] =
      GENERATE(table<std::string, int, int, std::string, int>({
          {"bibtex-wos.bib", 7, 7, "Estimation of missing judgments in AHP", 3},
          {"bibtex-scholar.bib", 47, 0, "Efficiently Modeling Long Sequences with Structured", 3},
          {"ris-scopus.ris", 10, 10, "Global latitudinal gradients and the evolution", 8},
          {"ris-ovid.ris", 10, 10, "Creationism and the Dinosaur Boom.", 1},
          {"medline.nbib", 10, 10, "On the Monte Carlo weights in", 2},
          {"csl-zotero.json", 13, 12, "Fecal microbial load is a major", 47},
          {"crossref-api-page.json", 3, 2, "Face Attention Tracker: A Self-Attention Mechanism", 1},
          {"semantic-scholar-page.json", 3, 2, "A review on the attention mechanism", 3},
          {"arxiv-metadata.jsonl", 30, 30, "Calculation of prompt diphoton production cross", 4},
          {"openreview-archive.jsonl", 4, 4, "Replace wound catheter", 0},
          {"wos.xls", 18, 0, "Expansion and evolution of the R", 1},
          {"embase.xlsx", 10, 8, "Cellular structure of dinosaur scales reveals", 4},
      }));
  CAPTURE(name);
  TextFile file(real_data("more-formats") / name);
  Reporter quiet;
  const std::vector<Paper> papers = papers_in(file, quiet, false, {});
  REQUIRE(std::ssize(papers) == count);
  CHECK(count - std::ranges::count(papers, "", &Paper::abstract) == abstracts);
  CHECK_THAT(papers[0].title, Catch::Matchers::StartsWith(title));
  CHECK(std::ssize(papers[0].authors) == authors);
}
