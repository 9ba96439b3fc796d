#include "core/read/formats/formats.h"

#include <random>

#include "test/core/read/papers.h"

using namespace carl;
using namespace carl::test;

namespace {

const std::string kTwo = "1|One|First text|Ann Lee/Bo Wu, Jr./|V|2001||\n2|Two||||2002|1/a9f/|\n";

const std::string kJsonLines =
    R"({"id": "1", "title": "One", "abstract": "First text", "authors": ["Ann Lee", "Bo Wu, Jr."], "venue": "V", "year": 2001})"
    "\n"
    R"({"id": "2", "title": "Two", "venue": null, "year": 2002, "references": ["1", "a9f"]})"
    "\n";

const std::string kTagged =
    "#*One\n#@Ann Lee,Bo Wu, Jr.\n#t2001\n#cV\n#index1\n#% \n#!First <i>text</i>\n  \n"
    "#*Two\n#@\n#t2002\n#c\n#index2\n#%1\n#%a9f\n#!\n";

const std::string kMongo = R"json([
{
  "_id" : ObjectId("1"), "title" : "One", "abstract" : "First text", "year" : NumberInt(2001),
  "authors" : [
{"name" : "Ann Lee", "_id": ""}, {}, {"org" : "NumberInt(1)"}, {"name" : "Bo Wu, Jr."}
  ],
  "venue" : {"type" : NumberInt(0), "raw" : "V"}
},
{
  "_id" : {"$oid": "2"}, "title" : "Two", "venue" : {"type" : NumberInt(0)}, "year" : NumberLong("2002"),
  "references" : ["1", "a9f"]
}
])json";

const std::string kCsv =
    "id,title,abstract,authors,venue,year,references\n1,One,First text,\"Ann Lee; Bo Wu, Jr.\",V,2001,\n"
    "2,Two,,,,2002,1; a9f\n";

const std::string kWebOfScience =
    "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU Lee, A\n   Wu, B\nAF Lee, Ann\n   Wu, Bo\n"
    "TI A \"wrapped\"\n   title\nSO V\nID KEYWORD\nAB Text. (C) 2001 A Press.\nPY 2001\nDI 10.1/A\nUT "
    "WOS:1\nER\n\n"
    "PT J\nAU [Anonymous]\nTI Early\nCR Lee A, 2001, V, DOI 10.1/a\n   *WHO, 1999, REP\nEA DEC 2021\nUT "
    "WOS:2\nER\n\nEF";

const std::string kScopus =
    "Authors,Author(s) ID,Title,Year,Source title,DOI,Abstract,Funding Text 1,References,Source,EID\n"
    "\"Lee A., Wu B., III\",11;12;,One,2001,V,10.1/A,\"Two\nlines. © 2001 A Press.\",,"
    "\"Ng, A., Up; down (1999) J, 1; Ng, B., (1998) K\",Scopus,2-s2.0-1\n"
    "[No author name available],[No author id available],Two,2002,V,,[No abstract available],,more,"
    "\"Ng, C., (1997) L\",Scopus,2-s2.0-2\n";

}  // namespace

TEST_CASE("JSON reads alike in every layout and dialect") {
  const std::string first = kJsonLines.substr(0, kJsonLines.find('\n'));
  const std::string second = kJsonLines.substr(first.size() + 1);
  std::string utf16 = "\xFF\xFE";
  for (const char c : kJsonLines) utf16 += {c, '\0'};
  const Strings layouts{
      kJsonLines,
      utf16,
      "\uFEFF" + first + "\n\uFEFF" + second,
      replaced(kJsonLines, "\n", "\r\n  \r\n"),
      replaced(kJsonLines, "\n", "\r"),
      first + second,
      replaced(kJsonLines, "\"title\"", "\"Title\""),
      replaced(kJsonLines, "2001", "\"15/06/2001\""),
      replaced(kJsonLines, "2001", "2001.0"),
      replaced(kJsonLines, "\"1\"", "1"),
      replaced(kJsonLines, "\"2\"", "\" 2 \""),
      replaced(kJsonLines, "null", "NaN"),
      replaced(kJsonLines, "}", ", }"),
      "```json\n// two\n" + kJsonLines + "```",
      "[" + first + "," + second + "]",
      "[\r\n" + first + "\r\n," + second + "]\r\n",
      "[\n" + first + ",\n" + second + "]\n[]",
      R"({"meta": {}, "results": [)" + first + "]}\n{\"results\": [\n" + second + "]}",
      kMongo,
      replaced(kJsonLines, R"("abstract": "First text")",
               R"("indexed_abstract": {"IndexLength": 9, "InvertedIndex": {"text": [7], "First": [0]}})")};
  for (const std::string& text : layouts) CHECK(records(text) == kTwo);
  CHECK(
      records(
          R"({"id": 4294967297, "title": "a\ud800 \ud83d\ude00", "venue": {"raw": "V", "id": 5}, "year": 0})") ==
      "4294967297|a\uFFFD \U0001F600|||5=V|||\n");
}

TEST_CASE("OpenAlex works are read in each of their forms") {
  const std::string work =
      R"({"id": "W1", "doi": "https://doi.org/10.1/AB", "title": null, "display_name": "<i>One</i>", "publication_year": 2001,
      "primary_location": {"source": {"id": "S1", "display_name": "V"}}, "referenced_works": ["W2"],
      "authorships": [{"author": {"id": "A1", "display_name": "Ann"}}, {"author": {"id": null}, "raw_author_name": "Bo"}],
      "abstract_inverted_index": INDEX})";
  for (const char* index :
       {R"({"be": [1, 3], "to": [0, 2]})",
        R"("{\"IndexLength\": 4, \"InvertedIndex\": {\"be\": [1, 3], \"to\": [0, 2]}}")"}) {
    CHECK(records(replaced(work, "INDEX", index)) == "W1|One|to be to be|A1=Ann/Bo/|S1=V|2001|W2/|10.1/ab\n");
  }
}

TEST_CASE("AMiner's text reads alike in every dialect") {
  for (const std::string& text :
       {kTagged, replaced(kTagged, "\n", "\r\n"), replaced(kTagged, "  \n", ""),
        replaced(kTagged, "First ", "First\n"),
        "2\n" + replaced(replaced(replaced(kTagged, "#c", "#conf"), "#t", "#year"), "#index",
                         "#citation-1\n#arnetid7\n#index"),
        std::string(
            "#index 1\n#* One\n#@ Ann Lee;Bo Wu, Jr.\n#o Here, there;-\n#t 2001\n#c V\n#! First text\n\n"
            "#index 2\n#* Two\n#t 2002\n#% 1\n#% a9f")}) {
    CHECK(records(text) == kTwo);
  }
  CHECK(records("#index1\n#@Jos&eacute; Ruiz,Al Po\n#year-1") == "1|||Jos&eacute; Ruiz/Al Po/||||\n");
  Recorder report;
  CHECK_THAT(reading_error("3\n" + kTagged), Contains("cut short"));
  CHECK(records("3\n" + kTagged, report, true) == kTwo);
  CHECK_THAT(report.warnings, Contains("says that it has 3 records, and has 2"));
}

TEST_CASE("Web of Science reads alike as text, as a table and from a spreadsheet") {
  const std::string expected =
      "WOS:1|A \"wrapped\" title|Text.|Lee, Ann/Wu, Bo/|V|2001||10.1/a\n"
      "WOS:2|Early||||2021|Lee A, 2001, V, DOI 10.1/a/*WHO, 1999, REP/|\n";
  const std::string rows =
      "J\tLee, A; Wu, B\tLee, Ann; Wu, Bo\tA \"wrapped\" "
      "title\tV\tKEYWORD\tText.\t\t2001\t10.1/A\t\tWOS:1\t\n"
      "J\t[Anonymous]\t\tEarly\t\t\t\tLee A, 2001, V, DOI 10.1/a; *WHO, 1999, REP\t\t\tDEC 2021\tWOS:2\t\n";
  const std::string table = "PT\tAU\tAF\tTI\tSO\tID\tAB\tCR\tPY\tDI\tEA\tUT\n" + rows;
  CHECK(records(kWebOfScience) == expected);
  CHECK(records(kWebOfScience + "\uFEFF" + kWebOfScience) == expected + expected);
  CHECK(records(table + "\uFEFFPT\tUT\tTI\nJ\tWOS:3\t\"Open\n") == expected + "WOS:3|\"Open||||||\n");
  CHECK(records("Publication Type\tAuthors\tAuthor Full Names\tArticle Title\tSource Title\tKeywords "
                "Plus\tAbstract\t"
                "Cited References\tPublication Year\tDOI\tEarly Access Date\tUT (Unique WOS ID)\n" +
                rows) == expected);
}

TEST_CASE("Scopus is read in each layout, and where exports were pasted together") {
  const std::string old_records =
      "2-s2.0-1|One|Two lines.|11=Lee A./12=Wu B., III/|V|2001|Ng, A., Up; down (1999) J, 1/Ng, B., (1998) "
      "K/|10.1/a\n"
      "2-s2.0-2|Two|||V|2002|Ng, C., (1997) L/|\n";
  CHECK(records(kScopus + "\uFEFF\"Authors\",\"Author full names\",\"Author(s) ID\",\"Title\",\"EID\"\n"
                          "Lee A.,\"Lee, Ann (57200000011)\",5.72E+10,Three,2-s2.0-3\n") ==
        old_records + "2-s2.0-3|Three||57200000011=Lee, Ann/||||\n");
  CHECK(records("Authors,Title,Year,Source title,Cited by,Source\n\"Lee, A., Li, J.-P.\",A "
                "title,2001,V,3,Scopus") == "a-title-2001|A title||Lee, A./Li, J.-P./|V|2001||\n");
}

TEST_CASE("a table of papers reads alike however it is written") {
  const std::string rows = kCsv.substr(kCsv.find('\n'));
  for (const std::string& text :
       {kCsv, "My papers\n\n" + kCsv + ",,,,,,\n", "```csv\n" + kCsv + "```\n", replaced(kCsv, "; ", "|"),
        "Paper_ID,TITLE,Summary,Author,Journal,Publication Year,Refs" + rows,
        replaced(kCsv, ",,,,", ",NA,NA,NA,"), replaced(kCsv, "2001", "\"2,001\""),
        replaced(kCsv, "2001", "2001-06-15"),
        replaced(replaced(kCsv, "\n", ",\n"), "references,", "references"),
        replaced(replaced(kCsv, "Lee;", "Lee,"), "1; a9f", "\"1, a9f\""), replaced(kCsv, "Lee;", "Lee and"),
        replaced(kCsv, "Ann Lee; Bo Wu, Jr.", "['Ann Lee', 'Bo Wu, Jr.']"),
        replaced(kCsv, "1; a9f", R"("[1, a9f]")"), replaced(kCsv, "1; a9f", R"("[""1"", ""a9f""]")")}) {
    CHECK(records(text) == kTwo);
  }
  CHECK(records("No,Headline,abstract,By,venue,When,references" + rows,
                {{"id", "No"}, {"title", "Headline"}, {"authors", "by"}, {"year", "When"}}) == kTwo);
  CHECK(records("title,year,doi,authors,author_ids\nÉmile's: one,2001,,A;B,;7\nTwo,,doi:10.1/B,,\n") ==
        "émile-s-one-2001|Émile's: one||A/7=B/||2001||\n10.1/b|Two||||||10.1/b\n");
  CHECK(records("id\tauthors\n1\t[{'id': 7, 'name': \"O'Hara\", 'org': None}]\n") == "1|||7=O'Hara/||||\n");
}

TEST_CASE("what commas mean among authors is decided for the whole column") {
  const auto authors = [](const std::string& cells) {
    return replaced(replaced(records("id\tauthors\n1\t" + replaced(cells, "\n", "\n1\t")), "1|||", ""),
                    "||||", "");
  };
  CHECK(authors("Roe, Jane\nDe la Cruz, Ana Maria; Wu, Bo") == "Roe, Jane/\nDe la Cruz, Ana Maria/Wu, Bo/\n");
  CHECK(authors("Roe, Jane\nvan Dam, Jan and Wu, Bo") == "Roe, Jane/\nvan Dam, Jan/Wu, Bo/\n");
  CHECK(authors("Ann, Bo\nAnn, Bo, Cy") == "Ann/Bo/\nAnn/Bo/Cy/\n");
  CHECK(authors("Roe, J., Li J., Al Po, and Bo Wu") == "Roe, J./Li J./Al Po/Bo Wu/\n");
}

TEST_CASE("a bad record stops the run with its file, line and cause, or is skipped and counted") {
  const auto [text, message, kept] = GENERATE(table<std::string, std::string, int>({
      {kJsonLines + "{\"id\": \"3\", \"title\": \n" + kJsonLines, "papers:3: not valid JSON", 4},
      {kJsonLines + "{\"id\": \"3\n" + kJsonLines, "papers:3: not valid JSON", 4},
      {R"({"id": 3}, "venue": {"id": 4}})" + ("\n" + kJsonLines), "papers:1: not valid JSON", 2},
      {"oops\n" + kJsonLines, "papers:1: a paper must be a JSON object", 2},
      {kJsonLines + "\n[1]", "papers:4: a paper must be a JSON object", 2},
      {R"({"year": 2001})", ":1: the paper has no id", 0},
      {R"({"id": "a", "ID": "b"})", ":1: \"id\" is given twice", 0},
      {R"({"id": "a", "authors": 7})", ":1: \"authors\" must be a list", 0},
      {R"({"id": "a", "authors": [{"nom": "A"}]})", ":1: \"authors\" must be a name", 0},
      {R"({"id": "a", "year": "1/2/03"})", ":1: \"year\" must be a year", 0},
      {replaced(kMongo, "\"2002\"", "true"), "papers:9: \"year\" must be", 1},
      {replaced(kTagged, "#index2\n", ""), "papers:9: the record has no #index", 1},
      {replaced(kTagged, "#%1", "#%1\nwords"), "papers:9: line 15 starts with no tag", 1},
      {replaced(kWebOfScience, "WOS:1\nER", "WOS:1"), "papers:3: the record has no ER", 1},
      {replaced(kWebOfScience, "AB Text", "ab Text"), "papers:3: line 12 starts with no tag", 1},
      {replaced(kScopus, "2002", "soon"), "papers:4: \"year\" must be a year", 1},
      {kCsv + "3,A, title,,,,2003,\n", "papers:4: the row has more cells", 2},
      {kCsv + "3,Short\n", "papers:4: the row has 2 cells", 2},
      {kCsv + ",,text,,,,\n", "papers:4: the paper has no id", 2},
  }));
  CHECK_THAT(reading_error(text), Contains(message));
  Recorder report;
  CHECK(std::ranges::count(records(text, report, true), '\n') == kept);
  CHECK_THAT(report.warnings, Contains("skipped 1 bad") && Contains(message));
}

TEST_CASE("a fault of the whole file is never skipped") {
  const auto fault = [](const std::string& text) {
    Reporter quiet;
    return input_error([&] { records(text, quiet, true); });
  };
  for (std::size_t length = 1; length < kMongo.size(); ++length)
    REQUIRE_THAT(fault(kMongo.substr(0, length)), Contains("cut short"));
  CHECK_THAT(fault(kJsonLines + R"({"id": "3", "ti)"),
             Contains("papers:3: not valid JSON: the file is cut short"));
  CHECK_THAT(fault(kWebOfScience.substr(0, 80)), Contains("papers:3: the file is cut short"));
  CHECK_THAT(fault(" \n"), Contains("papers:1: the file is empty"));
  CHECK_THAT(fault("a,b\n1,2\n"), Contains("data.columns can name others"));
  CHECK_THAT(fault("@ARTICLE{a,\n title={b}"), Contains("papers:1: the file is cut short"));
  CHECK_THAT(fault("id,title,title\n1,a,b\n"), Contains("two columns are named 'title'"));
  CHECK_THAT(reading_error(kCsv, {{"year", "When"}}),
             Contains("papers:1: data.columns gives 'When' for year"));

  CHECK_THAT(fault("{\"a\": " + std::string(2000, '[')), Contains("nested deeper than the limit"));
  CHECK_THAT(fault("[{\"a\": \"" + std::string(kMaxLineBytes, 'x')),
             Contains("longer than the limit of 64 MB"));
  CHECK_THAT(reading_error("#index1\n#@" + std::string(2'000'000, ',')), Contains("limit of 1000000 items"));
}

TEST_CASE("bytes that are not text are replaced and counted") {
  Recorder report;
  CHECK(records("#*caf\xE9\n#index1\n#@Ren\xA8", report, false) == "1|caf\uFFFD||Ren\uFFFD/||||\n");
  CHECK_THAT(report.warnings, Contains("2 invalid byte sequences"));
}

TEST_CASE("a damaged file gives papers on single lines, or an input error") {
  std::mt19937 random(1);
  constexpr std::string_view kBytes = "\n\r\t\"'\\,;|[]{}()#<>0 \xFF";
  for (const std::string& whole : {kJsonLines, kMongo, kTagged, kCsv, kScopus, kWebOfScience}) {
    for (int trial = 0; trial < 100; ++trial) {
      std::string text = whole;
      for (int i = 0; i < 4; ++i) {
        const std::size_t at = random() % text.size();
        const std::size_t length = random() % 4;
        text.replace(at, length, 1, kBytes[random() % kBytes.size()]);
      }
      Reporter quiet;
      input_error([&] {
        for (const NodeSet& nodes : read_text(text, quiet, {.skip_bad = true}).nodes) {
          for (std::size_t i = 0; i < nodes.ids.size(); ++i) {
            REQUIRE(!nodes.ids[i].empty());
            REQUIRE((nodes.ids[i] + nodes.names[i]).find_first_of("\r\n") == std::string::npos);
          }
        }
      });
    }
  }
}

TEST_CASE("real exports give their listed counts", "[.][real]") {
  constexpr int kUncounted = -1;
  const auto [name, count, abstracts, id, year, authors, references] =
      GENERATE_COPY(table<std::string, int, int, std::string, int, int, int>({
          {"aminer-tagged-dblp.txt", 272, 0, "743424", 2002, 3, 621},
          {"aminer-tagged-abstracts.txt", 98, 7, "841235", 1987, 2, 825},
          {"aminer-paper-index-first.txt", 1, 1, "1083734", 2008, 6, 23},
          {"aminer-v11.jsonl", 25, 17, "100001334", 2009, 3, 133},
          {"aminer-v12.json", 31, 22, "1091", 2013, 8, 185},
          {"aminer-v13.json", 30, 13, "53e99784b7602d9701f3e3f5", 2011, 0, 0},
          {"aminer-v14.json", 60, 25, "53e99784b7602d9701f3ffdd", 2006, 1, 17},
          {"aminer-v14-v12-fields.json", 6, 6, "53e99804b7602d97020196b8", 2006, 2, 172},
          {"aminer-v18.jsonl", 7, 5, "5390877920f70186a0d2ce7f", 1984, 3, 27},
          {"openalex-snapshot-2023.jsonl", 7, 4, "https://openalex.org/W2749887630", 2017, 2, 27},
          {"openalex-snapshot-part_000.gz", 27, 0, "https://openalex.org/W4206759534", 1992, 0, 0},
          {"openalex-api-page.json", 2, 1, "https://openalex.org/W3146366485", 2021, 3, 402},
          {"openalex-single-work.json", 1, 1, "https://openalex.org/W2741809807", 2018, 9, 35},
          {"scopus-old.csv", 7, 7, "2-s2.0-85124108976", 2022, 1, kUncounted},
          {"scopus-old-ragged.csv", 4, 4, "2-s2.0-27344436659", 2005, 10, kUncounted},
          {"scopus-new.csv", 9, 9, "2-s2.0-85208923844", 2024, 3, kUncounted},
          {"wos-plain.txt", 5, 5, "WOS:000220015600001", 2004, 2, 472},
          {"wos-plain-clarivate.txt", 6, 5, "WOS:000423141200009", 2018, 1, 459},
          {"wos-tab-utf8.txt", 5, 5, "WOS:000220015600001", 2004, 2, 472},
          {"wos-tab-utf16.txt", 3, 3, "WOS:000220015600001", 2004, 2, 118},
      }));
  const std::filesystem::path path = real_data("formats") / name;
  Recorder report;
  const Network network = read_network({.papers = {path}}, {}, report);
  CHECK(network.nodes[1].described == count);
  CHECK_THAT(report.notes,
             Contains(fmt::format("): {}, {} with an abstract, {}", counted(count, "record"), abstracts,
                                  references == kUncounted ? "" : fmt::format("{} ref", references))));
  CHECK_THAT(report.notes,
             Contains(fmt::format("the first is '{}' ({}, {})", id, year, counted(authors, "author"))));
}

TEST_CASE("authors in a table are parted as their column is written") {
  const auto authors = [](const std::vector<std::string>& cells) {
    std::string text = "id,authors\n";
    for (const std::string& cell : cells) text += "p,\"" + cell + "\"\n";
    TextFile file("papers", text);
    Reporter quiet;
    std::string names;
    for (const Paper& paper : papers_in(file, quiet, false, {})) {
      for (const Mention& author : paper.authors) names += author.id + '/';
    }
    return names;
  };
  CHECK(authors({"Ann Lee, Bo Wu", "Jo G&#252;t, Bo Wu"}) == "Ann Lee/Bo Wu/Jo G&#252;t/Bo Wu/");
  CHECK(authors({"Roe J, Lee AB.", "Lee AB, Wu B.", "Wu B, Roe J; A Group."}) ==
        "Roe J/Lee AB/Lee AB/Wu B/Wu B/Roe J/A Group/");
  CHECK(authors({"van der Berg, Jan Peter and Wu, Bo", "Day, Cy"}) ==
        "van der Berg, Jan Peter/Wu, Bo/Day, Cy/");
  CHECK(authors({"Ann Lee, Bo Wu,\n  Cy Day and Di Fox", "Ann Lee & Bo Wu", "Cy Day et al."}) ==
        "Ann Lee/Bo Wu/Cy Day/Di Fox/Ann Lee/Bo Wu/Cy Day/");
  CHECK(authors({"Roe, J., Wu, B., & Day, C.", "Roe, J."}) == "Roe, J./Wu, B./Day, C./Roe, J./");
}

TEST_CASE("placeholders are no ids, and a table is taken for an export only if it is one") {
  CHECK(records("pmid,doi,title\nNA,10.1/a,A\nNA,NA,B\n") == "10.1/a|A||||||10.1/a\nb|B||||||\n");
  CHECK(records("Work ID,authors,author ids\nW1,A|B,https://openalex.org/A9999999999|None\n") ==
        "W1|||A/B/||||\n");
  CHECK_THAT(reading_error("id,authors,author ids\np,A;B;C,a1;a3\n"), Contains("2 author ids and 3 names"));
  CHECK(records("id,article_title,source_title,cited_by,authors\np,T,V,3,A|B\n") == "p|T||A/B/|V|||\n");
  CHECK(records("AU,TI,CR,UT\nROE J;WU B,T,X 1;Y 2,u\n") == "u|T||ROE J/WU B/|||X 1/Y 2/|\n");
  CHECK(records(R"({"id": "p", "publication_year": "unknown"})") == "p|||||||\n");
  CHECK_THAT(reading_error("papers.txt" + std::string(247, '\0') + "ustar"), Contains("tar archive"));
}
