#include <set>
#include <sstream>

#include "core/export/vector_files.h"
#include "core/store/model_store.h"
#include "core/text/strings.h"
#include "test/core/map/planted.h"
#include "test/support/catch.h"
#include "test/support/shell.h"
#include "test/support/skip.h"

using namespace carl;
using namespace carl::test;
namespace fs = std::filesystem;

namespace {

const std::string kHostileTitle = "</script><script>document.body.remove()</script><!-- & {{data}}";

std::string url_decoded(const std::string& key) {
  std::string text;
  for (std::size_t i = 0; i < key.size(); i += key[i] == '%' ? 3 : 1)
    text += key[i] == '%' ? static_cast<char>(std::stoi(key.substr(i + 1, 2), nullptr, 16)) : key[i];
  return text;
}

/// A folder that holds "model".
struct Exports : Shell {
  Exports() {
    model.nodes[kAuthor].names[1] = "Kurt Gödel";
    model.nodes[kPaper].names[0] = kHostileTitle;
    model.nodes[kPaper].names[7] = "=1+1\t\"two\"";
    model.nodes[kPaper].added = 1;
    save_model(model, *this / "model");
  }

  int run_export(const std::string& flags) { return run("carl_export " + flags); }
  [[nodiscard]] std::string read(const std::string& name) const { return read_file(*this / name); }

  Model model = planted_model(8);
};

}  // namespace

TEST_CASE("a key is one word, and decodes to its node") {
  CHECK(node_key("author", "E. Witten") == "author:E.%20Witten");
  CHECK(node_key("a", "Gödel_1:%20") == "a:Gödel_1:%2520");
  CHECK(node_key("a", "\t\r\x1f\u00a0\u2028\u3000\xff") == "a:%09%0D%1F%C2%A0%E2%80%A8%E3%80%80%FF");
  Random random({1});
  for (int trial = 0; trial < 500; ++trial) {
    std::string id(random.below(6), ' ');
    for (char& byte : id) byte = " %20_\n\xc2\xa0\x85"[random.below(9)];
    const std::string key = node_key("t", id);
    REQUIRE(key.find_first_of(" \n\xc2\xa0\x85") == std::string::npos);
    REQUIRE(url_decoded(key) == "t:" + id);
  }
}

TEST_CASE("a cell stays one cell, and text") {
  CHECK(tsv_cell("a\tb\r\nc\u2028d") == "a b  c d");
  CHECK(tsv_cell("G. 't Hooft, \"N=2\"") == "G. 't Hooft, \"N=2\"");
  for (const std::string text : {"=A1", "+1", "-1", "@x", "\"open"}) {
    CHECK(tsv_cell(text) == "'" + text);
    CHECK(tsv_cell(" \t" + text) == "'" + text);
  }
}

TEST_CASE_METHOD(Exports, "the vector files hold the model's exact values, in its order") {
  REQUIRE(run_export("model --word2vec a/w.txt --projector p --type venue --type paper --type paper") == 0);
  CHECK(out == "Wrote a/w.txt: 12 vectors of 16 dimensions\nWrote p: 12 vectors of 16 dimensions\n");
  std::istringstream word2vec(read("a/w.txt"));
  std::istringstream vectors(read("p/vectors.tsv"));
  std::string line;
  std::getline(word2vec, line);
  CHECK(line == "12 16");
  for (NodeId node{4}; node < 16; ++node) {
    std::string key;
    word2vec >> key;
    CHECK(key == (node < 12 ? fmt::format("paper:paper%20{}", node - 4)
                            : fmt::format("venue:venue%20{}", node - 12)));
    std::vector<float> values(32);
    for (int i = 0; i < 32; ++i) (i < 16 ? word2vec : vectors) >> values[i];
    CHECK(std::ranges::equal(std::span(values).first(16), model.vectors.row(node)));
    CHECK(std::ranges::equal(std::span(values).last(16), model.vectors.row(node)));
  }
  CHECK(std::ranges::count(read("p/vectors.tsv"), '\t') == 12 * 15);
  CHECK(std::ranges::count(read("p/metadata.tsv"), '\n') == 13);
  CHECK_THAT(read("p/metadata.tsv"), Catch::Matchers::StartsWith("name\ttype\tkey\tyear\tnew\n") &&
                                         Contains("\n'=1+1 \"two\"\tpaper\tpaper:paper%207\t1998\tyes\n"
                                                  "venue 0\tvenue\tvenue:venue%200\t1995\tno\n"));
  CHECK_THAT(read("p/projector_config.pbtxt"), Contains("tensor_path: \"vectors.tsv\""));
}

TEST_CASE_METHOD(Exports, "a refused export leaves nothing, and no model is ever written over") {
  save_model(model, *this / "other");
  fs::create_symlink(*this / "model/paper.npy", *this / "link");
  write("kept.txt", "earlier");
  write("out.txt", "");
  write("err.txt", "");
  const auto listing = [&] { return std::set<fs::path>(fs::recursive_directory_iterator(*this / ""), {}); };
  const std::set<fs::path> before = listing();
  const auto refuses = [&](const std::string& flags, const std::string& message) {
    CAPTURE(flags);
    CHECK(run_export(flags) == 2);
    CHECK_THAT(err, Contains(message));
    CHECK(listing() == before);
    CHECK(read("kept.txt") == "earlier");
  };
  refuses("model", "give at least one of");
  refuses("absent --word2vec kept.txt --projector new/p", "not a CARL model");
  refuses("model --word2vec kept.txt --type film", "film");
  refuses("model --word2vec kept.txt --map ./kept.txt", "another output");
  refuses("model --word2vec p --projector p", "another output");
  refuses("model --word2vec kept.txt --map model", "name a file");
  refuses("model --projector kept.txt", "cannot write");
  for (const char* name : {"model/paper.ids", "model/model.yaml", "model/state/x", "other/venue.npy", "link"})
    refuses(fmt::format("model --word2vec kept.txt --map {}", name), "part of a model");

  CHECK(run_export("model --word2vec kept.txt --map model/map.html --projector model") == 0);
  CHECK_THAT(read("kept.txt"), Catch::Matchers::StartsWith("16 16\n"));
  CHECK(load_model(*this / "model").vectors == model.vectors);
}

TEST_CASE_METHOD(Exports, "the page names no other file, and holds a title only as JSON") {
  REQUIRE(run_export("model --map map.html") == 0);
  CHECK_THAT(out, Contains("16 points (4 author, 8 paper, 4 venue), 1 of them new, in "));
  const std::string page = read("map.html");
  for (const char* absent : {"http:", "https:", " src=", "url(", "<script>document", "<!--", "innerHTML"}) {
    CAPTURE(absent);
    CHECK(page.find(absent) == std::string::npos);
  }
  CHECK(page.find(R"("\u003c/script>\u003cscript>document.body.remove())") != std::string::npos);
  CHECK(page.find(R"("isNew":[0,0,0,0,0,0,0,0,0,0,0,1,0,0,0,0])") != std::string::npos);
}

TEST_CASE_METHOD(Exports, "in a browser, a search finds a name without its accents, and a title stays text",
                 "[.][browser]") {
  REQUIRE(run_export("model --map map.html") == 0);
  write("driven.html", read("map.html") + R"(<script>
    const seen = ["GODEL kurt", "body.remove"].map((query) => {
      const box = document.getElementById("search");
      box.value = query;
      box.dispatchEvent(new Event("input"));
      box.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter"}));
      return document.getElementById("found-count").textContent + ": " + document.querySelector("h2").textContent;
    });
    document.body.textContent = [...seen, document.querySelectorAll("#details button").length].join("|");
  </script>)");
  run("carl_export --version >err.txt && timeout 120 chromium --headless --no-sandbox --disable-gpu "
      "--disable-background-networking "
      "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --dump-dom driven.html");
  if (out.find("CARL map</title>") == std::string::npos) skip("no chromium opens the page");
  CHECK_THAT(out, Contains("<body>1 found: Kurt Gödel|1 found: &lt;/script&gt;&lt;script&gt;document"
                           ".body.remove()&lt;/script&gt;&lt;!-- &amp; {{data}}|13"));
}
