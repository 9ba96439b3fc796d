// carl_train --edges, and the remedies that messages give. All of the tables are synthetic.
#include <fmt/format.h>

#include <regex>

#include "test/support/catch.h"
#include "test/support/shell.h"

using namespace carl;
using namespace carl::test;

namespace {

/// The first `count` of the --set flags that a message gives, as it spells them.
std::string remedy_in(const std::string& message, int count) {
  const std::regex flag(R"(--set [\w.]+=(\[[\d,]+\]|[\w-]+))");
  std::string flags;
  for (auto found = std::sregex_iterator(message.begin(), message.end(), flag);
       found != std::sregex_iterator() && count-- > 0; ++found)
    flags += ' ' + found->str();
  return flags;
}

}  // namespace

TEST_CASE_METHOD(Shell, "a table of edges needs no config") {
  const auto [text, summary] = GENERATE(table<std::string, std::string>({
      {"1 2\n2 3\n", "2 edges of link, from node to node"},
      {"userId,movieId,rating\n1,1,5\n2,1,3\n", "2 edges of user_movie, from user to movie"},
      {"1::1::5::978300760\n2::1::3::978300761\n", "2 edges of user_item, from user to item"},
      {"My ratings\n\nuser,film,weight\nu1,f1,2\nu2,f1,1\n", "2 edges of user_film"},
      {"mentor,student\nAnn,Bo\nBo,Cy\n", "2 edges of link, from node to node"},
      {"from_user,to_user\n1,2\n2,3\n", "2 edges of link, from user to user"},
      {",0,1\n0,10,20\n1,20,30\n2,30,10\n", "Read 3 nodes of type node"},
      {"0,1\nann,bo\nbo,cy\n", "Read 3 nodes of type node"},
      {"ann\t/is/fond of\tbo\nbo\tknows\tcy\ncy\tknows\tann\n", "1 edge of is_fond_of, from node to node"},
      {"head,relation,tail\nann,knows,bo\nbo,likes,cy\n", "1 edge of likes"},
      {"Source,Target,Type,Weight\nann,bo,Undirected,30\n",
       "'Weight' as weight\n  columns that are not used: 'Type'"},
      {"0 1 {'weight': 4}\n1 2 {}\n", "'3' as weight"},
  }));
  write("edges", text);
  CAPTURE(text);
  CHECK(run("carl_train --edges edges --dry-run") == 0);
  CHECK_THAT(out + err, Contains(summary));
}

TEST_CASE_METHOD(Shell, "what could be a wrong graph is refused, and the remedy works as it is typed") {
  const auto [text, cause, flags, summary] = GENERATE(table<std::string, std::string, int, std::string>({
      {"0 1 1\n1 0 1\n1 1 0\n", "looks like a matrix", 1, "2 edges"},
      {",a,b,c\na,0,2,0\nb,2,0,1\nc,0,1,0\n", "looks like a matrix", 1, "edges of link"},
      {"0,10,20\n1,20,30\n2,30,10\n3,10,40\n", "may be an index", 1, "Read 4 nodes"},
      {"ann\tsaw\tf1\nann\tsaw\tf2\nbo\tsaw\tf3\n", "may be triples", 2, "3 edges of saw"},
      {"Ann\tBo\nCy\tDi\n", "if the table has no header", 1, "2 edges"},
      {"from,to\nZA,NA\nZA,BW\n", "'NA' may be an id", 1, "Read 3 nodes"},
      {"from,to,time\na,b,3 min\n", "to ignore the column", 1, "1 edge"},
  }));
  write("edges", text);
  CAPTURE(text);
  CHECK(run("carl_train --edges edges --dry-run") == 2);
  CHECK_THAT(err, Contains(cause));
  CHECK(run("carl_train --edges edges --dry-run" + remedy_in(err, flags)) == 0);
  CHECK_THAT(out, Contains(summary));
}

TEST_CASE_METHOD(Shell, "several files give one relation, and new edges need no config either") {
  write("a.csv", "film,actor,weight\nf1,Ann,2\nf2,Bo,1\n");
  write("b.csv", "film,actor,weight\nf3,Ann,1\nf2,Bo,1\n");
  write("c.txt", "f1 Cy\nf2 Cy\n");
  write("films.dat", "f1::Up::sky\nf2::Down::sea\nf3::Over::sea\n");
  REQUIRE(run("carl_train --edges a.csv b.csv --out model --preset fast --set train.max_steps=2 "
              "--set 'data.nodes.film={file: films.dat, id: 1, name: 2, text: 3}'") == 0);
  CHECK_THAT(out, Contains("3 edges of film_actor") && Contains("3 nodes of type film, 3 of them with text"));
  REQUIRE(run("carl_infer model --edges c.txt --extend model") == 0);
  CHECK_THAT(out, Contains("gains 1 node and 2 edges"));
  write("none.csv", "film,actor,weight\nf1,Ann,0\n");
  write("none.yaml", "data: {edges: {link: {file: none.csv}}}");
  CHECK(run("carl_edit model --data none.yaml") == 0);
  CHECK_THAT(out + err, Contains("loses 1 edge"));
}

TEST_CASE_METHOD(Shell, "a field's column can be named with --set in every command that reads papers") {
  write("papers.csv", "id,title,Penned by\n1,Walks,Ann Lee; Bo Wu\n2,Hubs,Bo Wu; Cy Day\n");
  write("new.csv", "id,title,Typed by\n3,Walks again,Ann Lee\n");
  write("committee.txt", "Cy Day\n");
  REQUIRE(run("carl_train --papers papers.csv --out model --preset fast --set train.max_steps=2 --set "
              "'data.columns.authors=Penned by'") == 0);
  const std::string command =
      GENERATE("carl_infer model --out vectors", "carl_search model",
               "carl_assign model --reviewers committee.txt --per-paper 1 --out round");
  CHECK(run(command + " --papers new.csv --set 'data.columns.authors=Typed by'") == 0);
  CHECK_THAT(out + err, !Contains("no record has authors"));
}
