// Sources as they are today, and what must not vanish from them. The records are synthetic.
#include "core/network/citations/matching.h"
#include "core/read/formats/markup.h"
#include "test/core/read/papers.h"

using namespace carl;
using namespace carl::test;

namespace {

std::string seed_file(const std::string& name) {
  return read_file(CARL_SOURCE_DIR "/test/fuzz/seeds/" + name);
}

}  // namespace

TEST_CASE("columns are known by their words") {
  const std::string header = GENERATE(
      as<std::string>(), "Title Primary\tAuthors, Primary\tPeriodical Full\tPublished Year\tReference Type",
      "dc:title\tdc:creator\tprism:publicationName\tprism:coverDate\tprism:volume",
      "dc.title[en_US]\tdc.contributor.author\tJOURNALNAME\tdc.date.issued\tFull Text",
      "Title-题名\tAuthor-作者\t文献来源\t年\tTitle Abbreviation",
      "Titel\tAutoren\tZeitschrift\tJahr\tFirst Author");
  CHECK(records(header + "\nWalks\tLee, Ann; Wu, Bo\tV\t2001\tx\n") ==
        "walks-2001|Walks||Lee, Ann/Wu, Bo/|V|2001||\n");
  CHECK(records("Title\tSource\nA\tGraph Letters (2014) 3:3 (1999-2005)") ==
        "a-2014|A|||Graph Letters|2014||\n");
}

TEST_CASE("a file's quoting is decided once") {
  CHECK(records("id\ttitle\n1\t\"Up\" and down\n2\t\"Whole\"\n3\tA \"b\"\n") ==
        "1|\"Up\" and down||||||\n2|\"Whole\"||||||\n3|A \"b\"||||||\n");
  CHECK(records("id\ttitle\n1\t\"A \"\"b\"\"\"\n2\t\"Two\nlines\"\n") ==
        "1|A \"b\"||||||\n2|Two lines||||||\n");
  CHECK(records("id,title\n1,\"Say \"no\", twice\"\n2,\"a, b\"\n") ==
        "1|Say \"no\", twice||||||\n2|a, b||||||\n");
  CHECK(records("id,title\n1,A 5\" disk\n2,\"a, b\"\n") == "1|A 5\" disk||||||\n2|a, b||||||\n");
}

TEST_CASE("every BibTeX entry is read, passed over with a count, or bad") {
  const std::string text =
      "@article\n{a, title={A}, xdata={x}}\n@article (b, title={B})\n@ article{c, title={C}}, @misc{d, "
      "title={D}}\n"
      "% @misc{gone, title={G}}\n@comment{words} @['Review']{e, title={E}}\n@set{s, "
      "entryset={a,b}}\n@xdata{x, journal={V}, year=2001}\n";
  Recorder report;
  CHECK(records(text, report, false) == "b|B||||||\nc|C||||||\nd|D||||||\ne|E||||||\na|A|||V|2001||\n");
  CHECK_THAT(report.notes, Contains("1 of the entries @set") && Contains("1 of the entries @xdata"));
  CHECK_THAT(reading_error(text + "@article f, title={F}}\n@misc{g, title={G}}"),
             Contains("papers:9: an entry needs a brace"));
}

TEST_CASE("XML and binary workbooks give their records") {
  const auto [name, expected] = GENERATE(table<std::string, std::string>({
      {"xml/pubmed",
       "1|Walks on graphs.|One & two. Three.|Lee, Ann/A and B Group/|Graph letters|2001|2/|10.1/a\n"},
      {"xml/dblp",
       "journals/gl/Lee01|Walks on G2.||Ann Lee 0002/Jörg Müller/|Graph Lett.|2001|conf/h/Wu99/|10.1/a\n"},
      {"workbook/binary", "1|Walks on graphs||Ann Lee/Jörg Müller/||2001||\n"},
  }));
  const std::string whole = seed_file(name);
  CHECK(records(whole) == expected);
  CHECK_THAT(reading_error(whole.substr(0, whole.size() * 2 / 3)), Contains("cut short"));
}

TEST_CASE("XML has limits on its depth and its entities") {
  std::string deep = "<dblp>";
  for (int level = 0; level < 100; ++level) deep += "<a>";
  CHECK_THAT(reading_error(deep), Contains("deeper than the limit of 64"));
  CHECK_THAT(reading_error("<!DOCTYPE dblp [<!ENTITY a \"aaaa\">]>\n<dblp>&a;</dblp>"),
             Contains("declares entities"));
}

TEST_CASE("OpenAlex's bare ids are its links, and its venues are found") {
  const std::string expected =
      "https://openalex.org/W1000001|A||https://openalex.org/A5000001=Ann Lee/|V|||\n";
  CHECK(records("id,title,authors,author "
                "ids,primary_location.source.display_name,primary_location.raw_source_name\n"
                "W1000001,A,Ann Lee,A5000001,,V\n") == expected);
  CHECK(
      records(
          R"({"id": "https://openalex.org/W1000001", "title": "A", "primary_location": {"source": null, "raw_source_name": "V"},)"
          R"("authorships": [{"author": {"id": "https://openalex.org/A5000001", "display_name": "Ann Lee"}}]})") ==
      expected);
  CHECK(records("PT J\nTI A\nCT 12\nUT u\nER\n") == "u|A||||||\n");
  std::string authors;
  for (int number = 0; number < 100; ++number) authors += fmt::format("Author {}|", number);
  Recorder report;
  records("id,authors\nW1000001," + authors + '\n', report, false);
  CHECK_THAT(report.warnings, Contains("OpenAlex cuts a list of authors at 100"));
}

TEST_CASE("the replies of Crossref, Semantic Scholar and OpenReview are read as they are now") {
  CHECK(records(R"({"DOI": "10.1/a", "type": "book-chapter", "container-title": ["A Series", "A Book"]})") ==
        "10.1/a||||A Book|||10.1/a\n");
  Recorder report;
  CHECK(records(R"([null, {"paperId": "a", "authors": null}])"
                "\n"
                R"({"data": [{"citedPaper": {"paperId": "b"}}, {"citedPaper": {"paperId": null}}]})",
                report, false) == "a|||||||\nb|||||||\n");
  CHECK_THAT(report.notes, Contains("2 of the entries that are null"));
  CHECK(
      records(
          R"({"id": "n", "content": {"authors": {"value": [{"fullname": "Ann Lee", "username": "~Ann_Lee1"}]}}})") ==
      "n|||~Ann_Lee1=Ann Lee/||||\n");
}

TEST_CASE("a reference gives one place in each style") {
  const std::string place = cited_place("Roe J, 2000, PHYS REV D, V45, P425");
  REQUIRE_FALSE(place.empty());
  for (const char* reference : {"Roe, J., & Wu, B. (2000). Tides, 2 ways. Physical Review D, 45(3), 425–430. "
                                "https://doi.org/10.1/a,1",
                                "Roe, J. (2000) 'Tides', Physical Review D, 45(3), pp. 425-430.",
                                "Roe J, Wu B. Tides. Phys Rev D. 2000;45(3):425-30."})
    CHECK(cited_place(reference) == place);
}

TEST_CASE("notices, tags and marks of missing values are no part of a text") {
  CHECK(without_notice("Tides. [ABSTRACT FROM AUTHOR] Copyright of V is the property of A Press.") ==
        "Tides.");
  CHECK(without_html(R"(<AbstractText Label="AIM">Tides.</AbstractText> If <x> y="1">)") ==
        R"(Tides. If <x> y="1">)");
  CHECK(records("RT Journal Article\nA1 林晓岚;周启明\nT1 A\nAB NA\nYR 2020\n") ==
        "a-2020|A||林晓岚/周启明/||2020||\n");
  CHECK(records("TY  - JOUR\nID  - a\nAB  - NA\nER  -\n") == "a|||||||\n");
  CHECK(records("id,title,authors\n#REF!,A,#VALUE!\nTotal,,1\n") == "a|A||||||\n");
  CHECK_THAT(reading_error("FN Clarivate\nVR 1.0\nPT J\nUT u\nER\n"), Contains("cut short"));
}
