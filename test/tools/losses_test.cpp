// What the commands must never lose, leave behind, or pass on as anything but text.
#include <fmt/format.h>

#include <chrono>

#include "core/io/npy.h"
#include "test/support/files.h"
#include "test/support/shell.h"

using namespace carl;
using namespace carl::test;
namespace fs = std::filesystem;

namespace {

const std::string kQuickly = " --preset fast --set model.dim=8 --set train.max_steps=10 --threads 1";

struct Library : Shell {
  Library() {
    write("papers.jsonl", synthetic_papers({100, 80, 2}) +
                              R"({"id": "a", "title": "=galaxy+1", "authors": ["Jane Roe", "Bo Wu"]
  }
{"id": "b", "title": "\"galaxy\" again", "authors": ["ROE, J.", "Wu, Bo", "Bob"]})");
    write("aliases.csv", "alias,id\nBob,Robert Day\n");
    write("new.jsonl", R"({"id": "n", "title": "galaxy", "authors": ["Ada New", "roe, jane", "Bob"]})");
    REQUIRE(run("carl_train --papers papers.jsonl --out model --set data.aliases=aliases.csv" + kQuickly) ==
            0);
    fs::remove(*this / "aliases.csv");
  }
};

}  // namespace

TEST_CASE_METHOD(Library, "merges are listed, and any merged spelling finds its node") {
  CHECK(read_file(*this / "model/merges.tsv") ==
        "type\talias\tid\nauthor\tROE, J.\tJane Roe\nauthor\tWu, Bo\tBo Wu\nauthor\tBob\tRobert Day\n");
  for (const auto& [typed, id] :
       {std::pair("ROE, J.", "Jane Roe"), {"roe jane", "Jane Roe"}, {"Bob", "Robert Day"}}) {
    REQUIRE(run(fmt::format("carl_search model --node 'author:{}'", id)) == 0);
    const std::string expected = out;
    REQUIRE(run(fmt::format("carl_search model --node 'author:{}'", typed)) == 0);
    CHECK(out == expected);
  }
  REQUIRE(run("carl_infer model --papers new.jsonl --out vectors --extend model") == 0);
  CHECK_THAT(err, !Contains("aliases.csv"));
  CHECK(read_named_vectors(*this / "vectors/author.npy").ids == std::vector<std::string>{"Ada New"});
  for (const char* file : {"vectors/merges.tsv", "model/merges.tsv"})
    CHECK_THAT(read_file(*this / file), Contains("author\troe, jane\tJane Roe\n"));
}

TEST_CASE_METHOD(Library, "no run drops a model's nodes without --force") {
  REQUIRE(run("carl_infer model --papers new.jsonl --extend extended") == 0);
  const auto before = files_in(*this / "extended");
  const std::string train = "carl_train --out extended" + kQuickly + " --papers papers.jsonl";
  CHECK(run(train) == 2);
  CHECK_THAT(err, Contains("2 nodes that came after its first training") && Contains("--force"));
  write("other.jsonl", R"({"id": "o", "title": "galaxy", "authors": ["Ada New"]})");
  const std::string extend = "carl_infer model --papers other.jsonl --extend extended";
  CHECK(run(extend + " --out vectors") == 2);
  CHECK_THAT(err, Contains("the paper 'n'") && Contains("--force"));
  CHECK((files_in(*this / "extended") == before));
  CHECK_FALSE(fs::exists(*this / "vectors"));

  CHECK(run("carl_infer model --papers new.jsonl other.jsonl --extend extended") == 0);
  CHECK(run(extend + " --force") == 0);
  CHECK(run(train + " other.jsonl") == 0);
  REQUIRE(run("carl_infer extended --papers new.jsonl --extend extended") == 0);
  CHECK(run(train + " --force") == 0);
}

TEST_CASE_METHOD(Library, "a kill or a full disk in carl_edit leaves the old model or the new") {
  const std::string edit = "carl_edit edited --remove 'author:Jane Roe' --remove paper:a --threads 2";
  const auto edited_files = [&] {
    fs::remove_all(*this / "edited");
    fs::copy(*this / "model", *this / "edited", fs::copy_options::recursive);
    run(edit);
    return files_in(*this / "edited");
  };
  const auto before = files_in(*this / "model");
  const auto start = std::chrono::steady_clock::now();
  const auto after = edited_files();
  const std::chrono::duration<double> whole = std::chrono::steady_clock::now() - start;
  REQUIRE((after != before));

  constexpr int kMoments = 30;
  for (int moment = 1; moment <= kMoments; ++moment) {
    environment = fmt::format("timeout --signal KILL {:.5f}", whole.count() * moment / kMoments);
    const auto found = edited_files();
    CHECK((found == before || found == after));
  }
  for (const int bytes : {1, 1000, 4000, 16000}) {
    environment = fmt::format("prlimit --fsize={}", bytes);
    CHECK((edited_files() == before));
  }
  environment = "";
  CHECK((edited_files() == after));
  CHECK(std::ranges::none_of(names_in(*this / ""), [](const std::string& name) { return name[0] == '.'; }));
}

TEST_CASE_METHOD(Library, "what replaces a private file or folder is private") {
  const auto [command, name] = GENERATE(table<std::string, std::string>({
      {"carl_train --papers papers.jsonl --out model --force" + kQuickly, "model"},
      {"carl_train --from model --papers new.jsonl --out model --set train.max_steps=2", "model"},
      {"carl_infer model --papers new.jsonl --extend model", "model"},
      {"carl_edit model --aliases joined.csv", "model"},
      {"carl_infer model --papers new.jsonl --out out", "out"},
      {"carl_export model --map out/map.html --word2vec out/words.txt --tables out --projector out", "out"},
      {"carl_assign model --papers new.jsonl --reviewers committee.txt --per-paper 1 --out out", "out"},
  }));
  CAPTURE(command);
  write("joined.csv", "alias,id\nBo Wu,Jane Roe\n");
  write("committee.txt", "name\nAuthor 1\nAuthor 2\n");
  if (name != "model") REQUIRE(run(command) == 0);
  const auto all_paths = [&, &name = name] {
    std::vector<fs::path> paths(fs::recursive_directory_iterator(*this / name), {});
    paths.push_back(*this / name);
    return paths;
  };
  constexpr fs::perms kShared = fs::perms::group_all | fs::perms::others_all;
  for (const fs::path& path : all_paths()) fs::permissions(path, kShared, fs::perm_options::remove);
  REQUIRE(run(command) == 0);
  for (const fs::path& path : all_paths()) {
    CAPTURE(path);
    CHECK((fs::status(path).permissions() & kShared) == fs::perms::none);
  }
}

TEST_CASE_METHOD(Library, "an earlier run's results and a killed run's hidden folder do not stay") {
  REQUIRE(run("carl_infer model --papers new.jsonl --out vectors") == 0);
  write("vectors/mine.txt", "kept");
  write("vectors/.carl-scratch-abcdef/half.tsv", "");
  const ScratchFolder in_use(*this / "vectors");
  REQUIRE(run("carl_infer model --text galaxy --out vectors") == 0);
  CHECK(names_in(*this / "vectors") ==
        Names{"merges.tsv", "mine.txt", "paper.ids", "paper.npy", in_use.path().filename()});

  write("export/.carl-scratch-abcdef/half.tsv", "");
  REQUIRE(run("carl_export model --word2vec export/vectors.txt") == 0);
  CHECK(names_in(*this / "export") == Names{"vectors.txt"});
}

TEST_CASE_METHOD(Library, "output that a full disk cuts is a failure") {
  for (const char* command :
       {"carl_search model --text galaxy", "carl_search model --papers new.jsonl --json",
        "carl_infer model --text galaxy"}) {
    CHECK(run(fmt::format("{} >/dev/full 2>full.txt && true", command)) == 1);
    CHECK_THAT(read_file(*this / "full.txt"), Contains("error: cannot write"));
  }
}

TEST_CASE_METHOD(Library, "users' text stays text in a table and on a terminal") {
  write("among.txt", "a\nb\n\x1B[2Jnone\n");
  run("carl_search model --text galaxy --among among.txt");
  CHECK_THAT(err, Contains("[2Jnone") && !Contains("\x1B"));
  write("among.txt", "a\nb\n");
  REQUIRE(run("carl_search model --text galaxy --among among.txt") == 0);
  CHECK_THAT(out, Contains("\t'=galaxy+1\n") && Contains("\t'\"galaxy\" again\n"));
}

TEST_CASE_METHOD(Library, "the scale of a new node's weights does not change its vector") {
  write("new.yaml", "data: {edges: {writes: {file: new.csv, from: author, to: paper, weight: weight}}}");
  // The papers are of different venues, so that even this short a training tells their authors apart.
  const auto vectors = [&](const std::string& weight) {
    write("new.csv", fmt::format("author,paper,weight\nx,synthetic-1,{0}\ny,synthetic-4,{0}\n", weight));
    REQUIRE(run("carl_infer model --data new.yaml --out vectors") == 0);
    return read_named_vectors(*this / "vectors/author.npy").vectors;
  };
  const HostMatrix small = vectors("1e-6");
  for (const char* weight : {"1e-25", "1e-60"}) {
    const HostMatrix tiny = vectors(weight);
    for (const Index row : {0, 1}) CHECK(cosine(tiny.row(row), small.row(row)) > 0.9999);
  }
  CHECK(cosine(small.row(0), small.row(1)) < 0.99);
}
