#include "core/read/formats/affiliations.h"

#include "test/core/read/papers.h"

using namespace carl;
using namespace carl::test;

TEST_CASE("each format gives its affiliations to their authors, and its keywords") {
  const std::string text = GENERATE(
      as<std::string>(),
      "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAF Lee, Ann\n   Wu, Bo\nTI One\nDE maps; trees\n"
      "C1 [Lee, Ann] North, Oslo\n   [Wu, Bo] South, Lima\nUT WOS:1\nER\n\nEF",
      "Authors,Author(s) ID,Title,Source title,Authors with affiliations,Author Keywords,EID\n"
      "\"Lee A., Wu B.\",11;12;,One,V,\"Lee, A., North, Oslo; Wu, B., South, Lima\",maps; trees,2-s2.0-1\n",
      "PMID- 1\nTI  - One\nFAU - Lee, Ann\nAD  - North,\n      Oslo\nFAU - Wu, Bo\nAD  - South, Lima\nOT  - "
      "maps\n"
      "OT  - trees\n",
      R"({"id": "1", "title": "One", "keywords": ["trees", "maps"], "authors": [)"
      R"({"name": "Ann Lee", "org": "North, Oslo"}, {"name": "Bo Wu", "affiliations": [{"name": "South, Lima"}]}]})");
  CAPTURE(text);
  TextFile file("papers", text);
  Reporter quiet;
  const std::vector<Paper> papers = papers_in(file, quiet, false, {});
  REQUIRE(papers.size() == 1);
  Strings affiliations;
  for (const auto& [author, place] : papers[0].affiliations)
    affiliations.push_back(fmt::format("{}: {}", author, place));
  CHECK(affiliations == Strings{"0: North, Oslo", "1: South, Lima"});
  CHECK_THAT(papers[0].entry.keywords, Catch::UnorderedEquals(Strings{"maps", "trees"}));
}

TEST_CASE("e-mail addresses go with their labels and brackets, and nothing else does") {
  const auto [written, kept] = GENERATE(table<std::string, std::string>({
      {"North, Oslo. Electronic address: ann@example.org.", "North, Oslo."},
      {"North, Oslo; e-mail: ann@example.org, bo@example.org", "North, Oslo"},
      {"Ann Lee <ann@example.org>", "Ann Lee"},
      {"Ann Lee (North, ann@example.org)", "Ann Lee (North)"},
      {"ann@example.org", ""},
      {"North, {ann, bo}@example.org", "North"},
      {"Lab@North, Oslo", "Lab@North, Oslo"},
      {"North @ Oslo.", "North @ Oslo."},
  }));
  CHECK(without_addresses(written) == kept);
}
