#include "core/read/names/homonyms.h"

#include <fmt/format.h>

#include "core/io/plain_words.h"
#include "core/network/read_network.h"
#include "core/read/formats/author_notes.h"
#include "core/read/formats/lists.h"
#include "core/text/strings.h"
#include "test/support/catch.h"
#include "test/support/support.h"
#include "test/support/types.h"

namespace carl::test {
namespace {

bool may_be_one(const std::string& a, const std::string& b) {
  Homonyms first, second;
  first.add(a, 7);
  second.add(b, 7);
  REQUIRE(first.of(b) == second.of(a));
  return !first.of(b).empty();
}

TEST_CASE("a name fits however a submission writes it") {
  const std::string typed = GENERATE(
      "Roe JA", "Roe J", "Roe, Jane", "ROE, JANE A.", "Roe Jane", "J. Roe", "Dr. Jane Roe (Konstanz)",
      "Prof. Dr.-Ing. Jane Roe", "Jane Roe, PhD", "Jane Roe <roe@example.org>", "Jane Roe roe@example.org",
      "Jane Roe*", "Jane Roe†", "Jane Roe¹,²", "Jane Roe1,2", "Jane Roe 1", "Jane Roeᵃ", "Jane Roe [1]",
      "Wu, B., Roe, J. A., & Lee, A.", "and Jane Roe", "Dr.Jane Roe", "Prof. Dr. rer. nat. Jane Roe",
      "Jane Roe – University of Bonn", "Jane \"Jenny\" Roe", "Jane Roe MD", "Jane Roe / Uni Bonn",
      "Jane Roe<sup>a</sup>", "Jane~Roe", "Jane Roe（Bonn）", "Bo Wu (MIT) Jane Roe (Bonn)",
      "Jane Roe, University of Konstanz", "Bo Wu, Jane Roe", "Bo Wu and Jane Roe", "Roe", "~Jane_Roe1",
      "Jane (Jenny) Roe", "Jane Roe 0001", "M. Jane Roe", "Jane Roe (Dept. of Maths (old), Bonn)");
  CAPTURE(typed);
  CHECK(may_be_one("Jane A. Roe", typed));
}

TEST_CASE("umlauts, hyphens and footnotes hide nobody") {
  const auto [a, b] =
      GENERATE(table<std::string, std::string>({{"Tom Möller", "Tom Moeller"},
                                                {"Tom Möller", "Moeller T"},
                                                {"Jürgen Groß", "Juergen Gross"},
                                                {"Ann Mueller", "Ann Muller"},
                                                {"Kwan-Lin Mo", "Kwanlin Mo"},
                                                {"Kwan-Lin Mo", "Mo KL"},
                                                {"Jane Roe1", "Jane Roe2"},
                                                {"Dana R. Roe", "Roe DR"},
                                                {"M. Edward Roe", "Roe E"},
                                                {"reviewer-1", "reviewer-1"},
                                                {"Tang Xiaolan", "X. Tang"},
                                                {"Petrov Oleg Ilyich", "Petrov O.I."},
                                                {"Ana Ruiz", "Ana Ruiz-García"},
                                                {"Ruiz A", "Ruiz-García, Ana"},
                                                {"Jane A. Roe", "Jane Roe Smith"},
                                                {"Eva M. S. Lima", "Eva Maria dos Santos Lima"},
                                                {"Thi Mai Tran", "Mai Thi Tran"},
                                                {"Ann O'Hara", "Ann O Hara"},
                                                {"Jane Roe", "Ja\u00ADne\u200BRoe\uFEFF"},
                                                {"Jane Roe", "Bo Wu ~~ Jane Roe"},
                                                {"王伟", "王伟*"}}));
  CAPTURE(a, b);
  CHECK(may_be_one(a, b));
}

TEST_CASE("no homonym is invented") {
  const auto [a, b] = GENERATE(table<std::string, std::string>({{"Daniel A. Roe", "Daniel Atkins"},
                                                                {"Jane A. Roe", "Jane B. Roe"},
                                                                {"Jane Roe", "John Roe"},
                                                                {"Xuefeng Li", "Xufeng Li"},
                                                                {"Wei Xu", "Wei Xue"},
                                                                {"Jun Li", "Junwei Li"},
                                                                {"Daniel Gray", "G. Daniel Roe"},
                                                                {"Ana Ruiz García", "Ana Pérez García"},
                                                                {"J. Ruiz", "Ana Ruiz García"},
                                                                {"Wei Wang 0001", "Wei Wang 0002"},
                                                                {"Author 1", "Author 2"},
                                                                {"reviewer-1", "reviewer-2"},
                                                                {"G. López", "García López, Ana"},
                                                                {"Ann Roe", "Roe DR"},
                                                                {"Jane Roe (Bonn)", "Bo Wu (Bonn)"},
                                                                {"", "Jane Roe"}}));
  CAPTURE(a, b);
  CHECK_FALSE(may_be_one(a, b));
}

TEST_CASE("notes are taken out of a list of names") {
  const NotedNames parts =
      part_notes("Ann Lee (MIT; CSAIL, USA)*, Bo Wu <wu@example.org> and Cy Ng (ng@example.net)");
  CHECK(parts.names == "Ann Lee , Bo Wu  and Cy Ng");
  CHECK(parts.affiliations == Strings{"MIT; CSAIL, USA"});
  CHECK(parts.emails == Strings{"wu@example.org", "ng@example.net"});
  CHECK(part_notes("Ann Lee (MIT, Bo Wu").names == "Ann Lee (MIT, Bo Wu");
}

TEST_CASE("every real author is found in PubMed's form, and with a title and an affiliation", "[.][real]") {
  Reporter quiet;
  const Network network = read_network({.papers = {real_data("vis/papers.jsonl.gz")}}, {}, quiet);
  KnownNodes known(network);
  Strings missed;
  for (Row row{}; row < network.types.count(kAuthor); ++row) {
    const std::string& name = network.nodes[kAuthor].names[row];
    Strings words = split(name, " ");
    if (words.size() < 2 || !is_ascii(name) || name.find_first_of(",(") != std::string::npos ||
        is_number(words.back()) || Spelling::of_person(name).surname() != plain_words(words.back()).substr(1))
      continue;
    std::string pubmed = words.back() + ' ';
    words.pop_back();
    for (const std::string& word : words) {
      for (const std::string& part : split(word, "-")) pubmed += static_cast<char>(std::toupper(part[0]));
    }
    pubmed.resize(std::min(pubmed.size(), pubmed.find(' ') + 3));  // it keeps two initials
    for (const std::string& typed : {pubmed, fmt::format("Dr. {}* (Konstanz)", name)}) {
      if (std::ranges::count(known.may_be(kAuthorType, {typed, typed}), row) == 0)
        missed.push_back(fmt::format("{} as {}", name, typed));
    }
  }
  CAPTURE(missed);
  CHECK(missed.empty());
}

}  // namespace
}  // namespace carl::test
