// carl_infer and carl_search, as a user runs them.
#include "core/io/npy.h"
#include "test/support/catch.h"
#include "test/support/shell.h"
#include "test/support/types.h"

using namespace carl;
using namespace carl::test;
using Catch::Matchers::StartsWith;
namespace fs = std::filesystem;

namespace {

struct Trained : Shell {
  Trained() {
    write("papers.jsonl", synthetic_papers({200, 150, 3}));
    REQUIRE(run("carl_train --papers papers.jsonl --out model --preset fast --set model.dim=8 "
                "--set train.max_steps=10 --threads 1") == 0);
    write("new.jsonl",
          R"({"id": "n", "title": "galaxy <b>", "authors": ["Ada New", "Author 3"], "year": 2020})");
  }

  [[nodiscard]] Strings lines() const {
    Strings all;
    for (std::size_t at = 0; at < out.size(); at = out.find('\n', at) + 1)
      all.push_back(out.substr(at, out.find('\n', at) - at));
    return all;
  }
  [[nodiscard]] std::map<fs::path, std::string> files(const std::string& folder) const {
    std::map<fs::path, std::string> all;
    for (const auto& entry : fs::recursive_directory_iterator(*this / folder)) {
      if (entry.is_regular_file()) all[fs::relative(entry, *this / folder)] = read_file(entry);
    }
    return all;
  }
};

}  // namespace

TEST_CASE_METHOD(Trained, "a model is extended, in place too, and searched") {
  REQUIRE(run("carl_infer model --papers new.jsonl --out vectors --extend grown") == 0);
  CHECK(read_named_vectors(*this / "vectors/author.npy").ids == Strings{"Ada New"});
  CHECK_FALSE(fs::exists(*this / "vectors/venue.ids"));
  REQUIRE(run("carl_infer model --papers papers.jsonl --extend same") == 0);
  CHECK((files("same") == files("model")));
  const auto grown = files("grown");
  REQUIRE(run("carl_infer grown --papers new.jsonl --extend grown") == 0);
  CHECK((files("grown") == grown));

  REQUIRE(run("carl_search grown --node 'author:ada new' -k 1") == 0);
  CHECK(std::ranges::count(out, '\t') == 2);
  REQUIRE(run("carl_search grown --text galaxy --type author --since 2020 --min-links 1 --details") == 0);
  CHECK(lines().size() == 2);
  CHECK_THAT(
      out,
      Contains("\tauthor:Ada New\tAda New\t1 paper\t2020\t\twords: galaxy | closest paper: galaxy <b>\n"));

  write("committee.txt",
        "\xEF\xBB\xBF"
        "author 3\r\n\r\n\"Author 140\"\r\n");
  REQUIRE(run("carl_search model --papers new.jsonl --type author --among committee.txt --exclude-linked") ==
          0);
  CHECK(lines().size() == 1);
  CHECK_THAT(out, StartsWith("paper:n\t") && Contains("author:Author 140"));
  CHECK_THAT(err, Contains("paper:n: left out its 1 author (Author 3) and their"));

  write("two.jsonl", R"({"id": "blank", "title": "xyzzy"})"
                     "\n" +
                         read_file(*this / "new.jsonl"));
  CHECK(run("carl_search model --papers two.jsonl --json") == 2);
  CHECK_THAT(lines().at(0), StartsWith(R"({"query":"paper:blank","error")"));
  CHECK_THAT(lines().at(1), StartsWith(R"({"query":"paper:n","results":[{"node")"));
  CHECK(run("carl_infer model --text galaxy --extend other") == 2);
  CHECK(run("carl_infer model --papers new.jsonl --out same --extend ./same/") == 2);
}

TEST_CASE_METHOD(Trained, "each request gets one reply, and a bad one ends nothing") {
  const std::string bad =
      "oops\n\n[1]\n{\"text\": 5}\n{\"text\": \"xyzzy\"}\n{\"text\": \"galaxy\", \"kk\": 1}\n" +
      std::string(100'000, '[') + "\n{\"text\": \"\xFF\"}\n";
  write("requests", bad +
                        R"({"id": [7], "text": "galaxy"})"
                        "\r\n" +
                        read_file(*this / "new.jsonl"));
  for (const std::string command : {"carl_search model -k 2", "carl_infer model"}) {
    REQUIRE(run(command + " --serve <requests") == 0);
    const Strings replies = lines();
    REQUIRE(replies.size() == 10);
    for (int i = 0; i < 8; ++i) CHECK_THAT(replies[i], StartsWith(R"({"error":")"));
    CHECK_THAT(replies[5], Contains(R"(unknown field \"kk\")"));
    CHECK_THAT(replies[8], StartsWith(R"({"id":[7],)") && !Contains("error"));
    CHECK_THAT(replies[9], StartsWith(R"({"id":"n",)") && !Contains("error"));
  }
  CHECK_THAT(lines()[9], Contains(R"({"type":"author","id":"Ada New","vector":[)"));

  write("requests", R"({"node": "author:author"})"
                    "\n"
                    R"({"node": "venue:0", "type": "author", "among": ["Author 5"]})");
  REQUIRE(run("carl_search model --serve <requests") == 0);
  CHECK_THAT(lines().at(0), Contains(R"("candidates":[{"node":"author:Author )"));
  CHECK_THAT(lines().at(1),
             Contains(R"("results":[{"node":"author:Author 5")") && !Contains(R"(,{"node":"author:)"));
}

TEST_CASE_METHOD(Trained, "tables bring new nodes, and new edges between old ones") {
  write("films.csv", "id,text,year\nf1,red sky,2000\nf2,red sea,2001\nf3,blue sea,2002\n");
  write("cast.csv", "film,actor\nf1,a\nf2,a\nf2,b\nf3,b\n");
  write("films.yaml",
        "data:\n  nodes:\n    film: {file: films.csv, id: id, text: [text], time: year}\n"
        "  edges:\n    cast: {file: cast.csv, from: film, to: actor}\n");
  REQUIRE(run("carl_train films.yaml --out films --preset fast --set model.dim=8 --set train.max_steps=5") ==
          0);
  write("films.csv", "id,text,year\nf4,blue sky,2003\n");
  write("cast.csv", "film,actor\nf4,a\nf1,c\nf3,a\n");
  REQUIRE(run("carl_infer films --data films.yaml --extend films") == 0);
  CHECK_THAT(out, Contains("1 joins old nodes") && Contains("gains 2 nodes and 3 edges"));
  REQUIRE(run("carl_infer films --data films.yaml --extend films") == 0);
  CHECK_THAT(out, Contains("gains 0 nodes and 0 edges"));
  REQUIRE(run("carl_search films --node actor:c --exclude-linked --details") == 0);
  CHECK(lines().size() == 1);
  CHECK_THAT(out, Contains("actor:b") && Contains("2 films\t2002"));
}

TEST_CASE_METHOD(Trained, "a pair may meet again at a later time, and is found since that very day") {
  write("users.csv", "id\nu\nv\n");
  write("buys.csv", "user,item,when\nu,a,2020-01-01\nv,a,2020-01-01\nv,b,2020-01-01\n");
  write("shop.yaml",
        "data:\n  nodes:\n    user: {file: users.csv, id: id}\n"
        "  edges:\n    buys: {file: buys.csv, from: user, to: item, time: when}\n");
  REQUIRE(run("carl_train shop.yaml --out shop --preset fast --set model.dim=8 --set train.max_steps=5") ==
          0);
  for (const std::string day : {"2021-03-01", "2021-03-02", "2021-03-03", "2021-03-04"}) {
    write("buys.csv", "user,item,when\nu,a," + day + "\n");
    REQUIRE(run("carl_infer shop --data shop.yaml --extend shop") == 0);
    CHECK_THAT(out, Contains("gains 0 nodes and 1 edge\n"));
    REQUIRE(run("carl_search shop --node item:b --type user --since " + day) == 0);
    CHECK_THAT(out, Contains("user:u") && !Contains("user:v"));
  }
}

TEST_CASE_METHOD(Trained, "papers in a request need no ids") {
  write("requests",
        R"({"papers": [{"title": "galaxy"}, {"id": null, "title": "query"}, {"ID": "x", "title": "star"}]})");
  REQUIRE(run("carl_infer model --serve <requests") == 0);
  CHECK_THAT(out, Contains(R"("id":"new",)") && Contains(R"("id":"new2",)") && Contains(R"("id":"x",)"));
}

TEST_CASE_METHOD(Trained, "several seeds come from flags, a file or a request alike") {
  REQUIRE(run("carl_search model --node 'author:Author 3' --node 'author:Author 4' --unlike 'author:Author "
              "5' --json") == 0);
  const std::string from_flags = out;
  CHECK_THAT(out, Contains(R"("cosine":)") && Contains(R"("score":)") && Contains(R"("reason":{"words":[)"));
  write("seeds.txt", "author:Author 3\r\n\r\n- author:Author 5\r\n\"author:Author 4\"\r\n");
  REQUIRE(run("carl_search model --nodes seeds.txt --json") == 0);
  CHECK(out == from_flags);
  write("requests", R"({"node": ["author:Author 3", "author:Author 4"], "unlike": "author:Author 5"})");
  REQUIRE(run("carl_search model --serve <requests") == 0);
  CHECK(out == from_flags);

  write("seeds.txt", "author:Author 3\nauthor:Nobody\n");
  CHECK(run("carl_search model --nodes seeds.txt") == 2);
  CHECK_THAT(err, Contains("seeds.txt:2:"));
  CHECK(run("carl_search model --text galaxy --rank nearest") == 2);
}

TEST_CASE_METHOD(Trained, "pairs are scored in their order, however the table is saved") {
  write("pairs",
        "author:Author 3\tauthor:Author 4\nauthor:Author 9\tauthor:Author 4\nauthor:Author 3\tauthor:Author "
        "4\n");
  REQUIRE(run("carl_search model --pairs pairs") == 0);
  const Strings scored = lines();
  REQUIRE(scored.size() == 3);
  CHECK(scored[0] == scored[2]);
  REQUIRE(run("carl_search model --node 'author:Author 9' -k 150") == 0);
  CHECK_THAT(out, Contains(scored[1].substr(scored[1].find('\t') + 1)));
  write("pairs",
        "My pairs\r\nAuthor;Author\r\nAuthor 3;Author 4\r\n;\r\n\"Author 9\";Author 4\r\nAuthor 3;Author "
        "4\r\n");
  REQUIRE(run("carl_search model --pairs pairs") == 0);
  CHECK(lines() == scored);
  write("pairs", "author,author\nAuthor 3,Nobody\n");
  CHECK(run("carl_search model --pairs pairs") == 2);
  CHECK_THAT(err, Contains("pairs:2:"));
}

TEST_CASE_METHOD(Trained, "a request brings a new node of any type, with its edges") {
  write(
      "requests",
      R"({"new": {"type": "paper", "text": "galaxy", "time": 2020, "edges": {"writes": ["Author 3", "Ada"]}}})"
      "\n"
      R"({"new": {"type": "paper", "cast": []}})");
  REQUIRE(run("carl_infer model --serve <requests") == 0);
  CHECK_THAT(lines().at(0),
             Contains(R"({"type":"paper","id":"new",)") && Contains(R"({"type":"author","id":"Ada",)"));
  CHECK_THAT(lines().at(1), Contains(R"(unknown field \"cast\")"));
  REQUIRE(run("carl_search model --type author --exclude-linked --serve <requests") == 0);
  CHECK_THAT(lines().at(0), Contains("left out its 1 author (Author 3)"));
}
