// The commands, as a user runs them.
#include "core/io/npy.h"
#include "test/support/catch.h"
#include "test/support/shell.h"

using namespace carl;
using namespace carl::test;
namespace fs = std::filesystem;

namespace {

const std::string kTrain =
    "carl_train --papers papers.jsonl --out model --set model.dim=16 --set train.max_steps=30 --threads 1";

}  // namespace

TEST_CASE_METHOD(Shell, "synthesise, train, infer and search") {
  REQUIRE(run("carl_synth --papers 300 --authors 200 --venues 3") == 0);
  write("papers.jsonl", out);
  CHECK_THAT(out, Contains("galaxy redshift") && Contains("(synthetic-299)"));
  REQUIRE(run(kTrain + " --dry-run --set text.bag_tokens=8") == 0);
  CHECK_THAT(out, Contains("300 papers, 200 authors, 3 venues") && Contains("texts are cut to") &&
                      Contains("Running on CPU") && Contains("no GPU"));
  CHECK_FALSE(fs::exists(*this / "model"));

  REQUIRE(run(kTrain) == 0);
  CHECK(read_named_vectors(*this / "model/author.npy").vectors.rows == 200);
  fs::remove(*this / "papers.jsonl");

  write("new/papers.jsonl", R"({"id": "a:b", "title": "galaxy redshift telescope"})");
  REQUIRE(run("carl_infer model --papers new/papers.jsonl --out vectors") == 0);
  CHECK(read_named_vectors(*this / "vectors/paper.npy").ids == std::vector<std::string>{"a:b"});
  write("new/data.yaml", "data: {papers: papers.jsonl}");
  REQUIRE(run("carl_infer model --data new/data.yaml") == 0);
  CHECK_THAT(out, Catch::Matchers::StartsWith("paper\ta:b\t"));
  CHECK(std::ranges::count(out, '\t') == 17);
  CHECK(run("carl_infer model --papers new/papers.jsonl --out model") == 2);
  CHECK(run("carl_infer model --papers new/papers.jsonl --features paper=vectors/paper.npy --out vectors") ==
        2);
  CHECK_THAT(err, Contains("would overwrite the features"));

  REQUIRE(run("carl_search model --text 'galaxy redshift telescope' -k 3") == 0);
  CHECK(std::ranges::count(out, '\n') == 3);
  CHECK_THAT(out, Contains("galaxy") && !Contains("database"));
  REQUIRE(run("carl_search model --node 'author:Author 5' --type venue") == 0);
  CHECK(std::ranges::count(out, '\n') == 3);
  CHECK(run("carl_search model --node author:nobody") == 2);
}

TEST_CASE_METHOD(Shell, "a failed run says why, and leaves the earlier model as it was") {
  const std::string papers = synthetic_papers({100, 80, 2});
  write("papers.jsonl", papers);
  REQUIRE(run(kTrain) == 0);
  const std::string earlier = read_file(*this / "model/paper.npy");
  const auto fails = [&](const std::string& flags, int status, const std::string& message) {
    CAPTURE(flags);
    CHECK(run(kTrain + flags) == status);
    CHECK_THAT(err, Contains(message));
    CHECK((read_file(*this / "model/paper.npy") == earlier));
  };
  write("model.yaml", read_file(*this / "model/model.yaml"));
  CHECK(run("carl_train --papers papers.jsonl --out .") == 2);
  CHECK_THAT(err, Contains("holds the current folder"));
  write("bad.yaml", "train:\n  max_step: 3\n");
  fails(" bad.yaml", 2, "bad.yaml:2: unknown key");
  fails(" --frobnicate", 2, "--frobnicate");
  fails(" --device cuda", 2, "--device cuda");
  fails(" --papers absent.jsonl", 2, "absent.jsonl: No such file");
  fails(" --preset paper --set train.learning_rate=1e30", 1, "not finite");
  write("papers.jsonl", papers + "{oops\n");
  fails("", 2, "papers.jsonl:101: not valid JSON");
  write("papers.jsonl", "");
  fails("", 2, "papers.jsonl:1: the file is empty");
}
