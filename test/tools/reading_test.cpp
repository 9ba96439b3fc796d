// Topics, reading lists and queries as people type them, through the commands.
#include <fmt/format.h>

#include <set>

#include "core/text/json.h"
#include "core/text/strings.h"
#include "core/text/text_width.h"
#include "test/support/catch.h"
#include "test/support/shell.h"
#include "test/support/types.h"
#include "tools/terminal_table.h"

using namespace carl;
using namespace carl::test;

namespace {

constexpr int kFieldPapers = 240;

/// Synthetic paper i is on subject i % 3, whose words, authors, venue and institution are its own. It cites
/// the paper before it on that subject, and the subject's classic.
std::string field_papers(int first, int count) {
  const std::array<Strings, 3> words{
      Strings{"coral", "reef", "fish", "larvae", "ocean", "lagoon", "tide", "algae"},
      Strings{"bird", "nest", "song", "wing", "egg", "flock", "beak", "perch"},
      Strings{"soil", "root", "seed", "leaf", "fungi", "bark", "pollen", "moss"}};
  const Strings surnames{"Abara", "Brandt", "Costa",  "Duval",  "Eskola", "Farkas",
                         "Gomes", "Haddad", "Ivanov", "Jonker", "Kovac",  "Lindo"};
  const Strings places{"Univ Lisbon", "Univ Tartu", "Univ Ghent"};
  std::string lines;
  for (int i = first; i < first + count; ++i) {
    Random random(RandomKey{static_cast<std::uint64_t>(i)});
    const auto text = [&](int length) {
      std::string all = "the";
      while (length-- > 0) all += ' ' + words[i % 3][random.below(8)];
      return all;
    };
    const auto author = [&](int place) {
      return Json{{"name", "Mara " + surnames[place % 12]}, {"org", "Dept Biol, " + places[i % 3]}};
    };
    Json references{fmt::format("10.5555/classic{}", i % 3)};
    if (i >= 3) references.push_back(fmt::format("10.5555/p{}", i - 3));
    lines += json_text({{"id", fmt::format("p{}", i)},
                        {"doi", fmt::format("10.5555/p{}", i)},
                        {"title", i == 0 ? "=Reef <b> & {coral} 100%" : fmt::format("{} {}", text(6), i)},
                        {"abstract", text(20)},
                        {"year", 2000 + i / 24},
                        {"authors", {author(i), author(i + 3)}},
                        {"venue", fmt::format("Journal of {}", words[i % 3][0])},
                        {"references", references}}) +
             '\n';
  }
  return lines;
}

struct Field : Shell {
  Field() {
    // One author comes again under a spelling that no rule may join with hers.
    write("papers.jsonl",
          field_papers(0, kFieldPapers) +
              R"({"id": "x", "title": "coral reef tide", "authors": [{"id": "other", "name": "M. Abara"}]})");
    REQUIRE(run("carl_train --papers papers.jsonl --out model --preset fast --set model.dim=16 --set "
                "train.max_steps=60 --threads 1") == 0);
  }

  Json ask(const std::string& flags) {
    const int code = run("carl_search model --json " + flags);
    CAPTURE(flags, err);
    REQUIRE(code == 0);
    return Json::parse(out);
  }
  Strings ids(const std::string& flags) {
    Strings found;
    const Json reply = ask(flags);
    for (const Json& hit : reply["results"]) found.push_back(hit["id"]);
    return found;
  }
  /// How many results are on each subject.
  std::array<int, 3> subjects(const std::string& flags) {
    std::array<int, 3> counts{};
    for (const std::string& id : ids(flags)) ++counts[id == "x" ? 0 : std::stoi(id.substr(1)) % 3];
    return counts;
  }
  std::string exported(const std::string& file) {
    REQUIRE(run("carl_export model --topics topics") == 0);
    return read_file(*this / "topics" / file);
  }
};

}  // namespace

TEST_CASE_METHOD(Field, "topics are reported, and keep their members and names through every change") {
  const std::string page = exported("report.html");
  CHECK_THAT(page, Contains("Every count of citations is local") && Contains("Univ Tartu") &&
                       Contains("10.5555/classic2") && !Contains("<b>"));
  CHECK_THAT(exported("years.csv"), Contains("all,2003,24,1\n"));
  CHECK_THAT(exported("leaders.csv"),
             Contains("Univ Ghent,,,80,papers\n") && Contains(",80,citing papers\n"));
  const std::string members = exported("members.csv");
  CHECK_THAT(members, Contains("paper,p0,'=Reef"));

  REQUIRE(run("carl_edit model --name-topic '2=Mine, all mine'") == 0);
  write("new.jsonl", field_papers(kFieldPapers, 6));
  REQUIRE(run("carl_infer model --papers new.jsonl --extend model") == 0);
  CHECK(exported("members.csv").starts_with(members));
  CHECK(ask("--text 10.5555/p241")["results"][0]["topic"].get<std::string>()[0] ==
        ask("--text 10.5555/p1")["results"][0]["topic"].get<std::string>()[0]);
  write("new.jsonl", field_papers(kFieldPapers + 6, 6));
  REQUIRE(run("carl_train --from model --papers new.jsonl --out model --threads 1") == 0);
  CHECK(exported("members.csv").starts_with(members));
  REQUIRE(run("carl_edit model --remove paper:p0") == 0);
  CHECK_THAT(exported("members.csv"), Contains(members.substr(members.find("paper,p1,"))));
  CHECK_THAT(exported("topics.csv"), Contains("\n2,,\"Mine, all mine\",#ff9f45,"));
  const Json within = ask("--text 'coral bird soil' --topic 'mine, all mine'");
  REQUIRE(within["results"].size() == 10);
  for (const Json& hit : within["results"]) CHECK(hit["topic"].get<std::string>().starts_with("2."));

  REQUIRE(run("carl_edit model --new-topics") == 0);
  CHECK_THAT(exported("topics.csv"), !Contains("Mine"));
  CHECK(run("carl_edit model --name-topic 99=x") == 2);
  CHECK_THAT(err, Contains("no topic '99'"));
}

TEST_CASE_METHOD(
    Field, "a reading list follows marks, is shared among topics, and comes in formats for other programs") {
  CHECK(subjects("--node paper:p1 --node paper:p4 --unlike paper:p3 --unlike paper:p5") ==
        std::array{0, 10, 0});
  CHECK(std::ranges::min(subjects(
            "--node paper:p3 --node paper:p6 --node paper:p9 --node paper:p1 --node paper:p2")) >= 2);

  REQUIRE(run("carl_search model --text 10.5555/p0 --format RIS") == 0);
  CHECK_THAT(out, Contains("TY  - JOUR\r\nID  - p0\r\nAU  - Mara Abara\r\nAU  - Mara Duval\r\nTI  - =Reef "
                           "<b> & {coral} 100%\r\n"
                           "T2  - Journal of coral\r\nPY  - 2000\r\nDO  - 10.5555/p0\r\nAB  - the "));
  REQUIRE(run("carl_search model --text 10.5555/p0 --format csv --abstracts") == 0);
  CHECK_THAT(out,
             Contains(",reason,abstract\n") && Contains(",paper:p0,'=Reef <b> & {coral} 100%,\"Mara Abara; "
                                                        "Mara Duval\",Journal of coral,2000,10.5555/p0,1,"));
  REQUIRE(run("carl_search model --text reef -k 81 --format bibtex") == 0);
  CHECK_THAT(out, Contains(R"(title = {{=Reef <b> \& {\textbraceleft}coral{\textbraceright} 100\%}})"));
  write("list.bib", out);
  REQUIRE(run("carl_train --papers list.bib --dry-run") == 0);
  CHECK_THAT(out + err, Contains("81 papers"));
  CHECK(run("carl_search model --text reef --type author --format ris") == 2);
  CHECK_THAT(err, Contains("not the type author"));
}

TEST_CASE_METHOD(Field, "queries are taken as people type them") {
  CHECK(ids("--text 'brandt, mara'") == Strings{"Mara Brandt"});
  CHECK(ids("--text Costa") == Strings{"Mara Costa"});
  CHECK(subjects("--text 'M. Brandt' --type paper") == std::array{0, 10, 0});
  for (const char* doi : {"10.5555/P7", "https://doi.org/10.5555/p7", "'doi: 10.5555/p7'"}) {
    CHECK(ids(fmt::format("--text {}", doi)) == Strings{"p7"});
    CHECK(ask(fmt::format("--node {}", doi))["query"] == "paper:p7");
  }
  CHECK(ask("--node paper:10.5555/classic1")["query"] == "reference:10.5555/classic1");
  CHECK(run("carl_search model --text 10.5555/none") == 2);
  CHECK_THAT(err, Contains("has the DOI 10.5555/none"));

  CHECK(subjects("--node paper:p3 --text 'bird song' --venue 'journal of bird'") == std::array{0, 10, 0});
  CHECK(ask("--node 'author:Mara Abara' --text lagoon --type paper")["results"][0]["reason"]["words"] ==
        Json{"lagoon"});
  CHECK(subjects("--text coral --institution 'University of Ghent'") == std::array{0, 0, 10});
  CHECK(ids("--text coral --type author --institution tartu").size() == 4);
  CHECK(std::ranges::count(ids("--node 'author:Mara Abara' -k 20"), "other") == 0);
  CHECK_THAT(out, Contains("perhaps the same person"));

  CHECK(ask("--text 'coral reef fish'")["fits"] == true);
  CHECK(ask("--text 'lagoon'")["fits"] == true);
  CHECK(ask("--text 'the reef'")["results"][0]["reason"]["words"] == Json{"reef"});
  const Json off = ask("--text 'quantum error correction codes at the root'");
  CHECK(off["fits"] == false);
  CHECK_THAT(off["notes"][0].get<std::string>(), Contains("seems to be about this"));
  write("among.txt", "p1\n");
  CHECK_THAT(ask("--node paper:p1 --among among.txt")["notes"].dump(),
             Contains("every paper that passes the filters is part of the query"));
  CHECK_THAT(ask("--text coral --since 2050")["notes"].dump(), Contains("no paper passes the filters"));
}

TEST_CASE_METHOD(Field, "a terminal's table fits its width, and says who cites whom") {
  const Engine engine((*this / "model").string(), {"cpu", 1});
  Engine::Search search{.among = Strings{"p4", "p10"}, .abstracts = true, .reason_lines = true};
  std::vector<Engine::Hit> hits = engine.search_nodes({"paper:p7"}, search).hits;
  REQUIRE(hits.size() == 2);
  for (const Engine::Hit& hit : hits)
    CHECK(hit.reason.lines.at(0).heading == (hit.id == "p4" ? "The query cites it" : "It cites the query"));
  hits[0].name = "\x1b[2J宇宙の歴史と構造についての非常に長い題名がここに続いていて終わりません";
  for (const int width : {50, 80}) {
    const std::string table = terminal_table(hits, width, width == 80);
    CHECK(table.starts_with("score  year  cited here  paper\n"));
    CHECK_THAT(table, Contains("Abstract: the ") && !Contains("\x1b"));
    CHECK((table.find("Both cite") != std::string::npos) == (width == 80));
    for (std::size_t at = 0; at < table.size(); at = table.find('\n', at) + 1)
      CHECK(width_of(table.substr(at, table.find('\n', at) - at)) <= width);
  }
  CHECK(width_of("宇宙e\u0301") == 5);
  CHECK(wrapped("one two three", 7) == Strings{"one two", "three"});
  CHECK(cut_to_width("one two three", 5) == "one…");
}

TEST_CASE_METHOD(Shell, "no one film supplies more than half of a cast") {
  // Synthetic film f has ten actors of its own. Ten films have a shark, and the first has nothing else.
  std::string films = "id,text\n";
  std::string cast = "film,actor\n";
  for (int film = 0; film < 60; ++film) {
    const char* const plot = film < 10 ? "shark boat storm island crew" : "desert horse gold town sheriff";
    films += fmt::format("f{},{}\n", film, film == 0 ? "shark shark beach" : plot);
    for (int actor = 0; actor < 10; ++actor) cast += fmt::format("f{0},f{0}a{1}\n", film, actor);
  }
  write("films.csv", films);
  write("cast.csv", cast);
  write("films.yaml",
        "data:\n  nodes:\n    film: {file: films.csv, text: text}\n  edges:\n    cast: {file: cast.csv, "
        "from: film, to: actor}\n");
  REQUIRE(run("carl_train films.yaml --out model --preset fast --set model.dim=8 --set train.max_steps=30 "
              "--threads 1") == 0);
  REQUIRE(run("carl_search model --text 'shark beach' --type actor --json") == 0);
  const Json results = Json::parse(out)["results"];
  const auto is_of_first = [](const Json& hit) { return hit["id"].get<std::string>().starts_with("f0a"); };
  CHECK(results.size() == 10);
  CHECK(std::count_if(results.begin(), results.end(), is_of_first) == 5);
}
