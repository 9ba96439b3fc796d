// New nodes.
#include <cmath>

#include "core/new_nodes/infer.h"
#include "core/store/model_store.h"
#include "test/kernels/harness.h"
#include "test/support/catch.h"
#include "test/support/nearest.h"

using namespace carl;
using namespace carl::test;
namespace fs = std::filesystem;

namespace {

const SyntheticSize kTwoTopics{200, 150, 2};

HostMatrix embed_papers(const Model& model, const std::string& papers, Reporter& reporter,
                        const std::map<std::string, fs::path>& features = {}) {
  const Network fresh = look_up_text(model, papers, reporter);
  return embed({*cpu(), 1, reporter}, model, fresh, features).at("paper").vectors;
}

std::vector<float> copy_of(std::span<const float> values) {
  return {values.begin(), values.end()};
}

/// Features that tell each paper's topic, in a file whose rows are in reverse order.
fs::path write_topic_features(const Folder& folder) {
  std::vector<std::string> ids;
  std::vector<float> values;
  synthesise(kTwoTopics, 1, [&](const Paper& paper, int topic) {
    ids.insert(ids.begin(), paper.id);
    values.insert(values.begin(), {topic == 0 ? 100.0F : 90, topic == 1 ? 0.01F : 0, 7});
  });
  write_named_vectors(folder / "", "features", ids, values, 3);
  return folder / "features.npy";
}

}  // namespace

TEST_CASE("a training paper's text gets the encoder's vector, whatever else is in its batch") {
  const std::string papers = synthetic_papers(kTwoTopics);
  const Model model =
      train_on(papers, small_config("paper", {GENERATE("model.objective=se-hsg", "model.objective=hsg-sr"),
                                              "text.max_tokens=30"}));
  Reporter quiet;
  check_close(embed_papers(model, papers, quiet).values,
              copy_of(model.vectors.slice(model.types.first(1), 200)));
  const std::string alone =
      synthetic_papers(kTwoTopics, [](Paper& paper) { return paper.id == "synthetic-17"; });
  check_close(embed_papers(model, alone, quiet).values,
              copy_of(model.vectors.row(model.types.node(1, Row{17}))));
}

TEST_CASE("a new paper uses its authors and references, and no other new paper") {
  const Model model = train_on(synthetic_papers(kTwoTopics), small_config("default"));
  const std::string text = R"("title": "the query of a galaxy")";
  Recorder report;
  const HostMatrix vectors = embed_papers(
      model,
      R"({"id": "bare", )" + text + "}\n" + R"({"id": "cites", "references": ["synthetic-150"], )" + text +
          "}\n" + R"({"id": "wrote", "authors": ["Author 100"], )" + text + "}\n" +
          R"({"id": "strangers", "authors": ["Nobody"], "references": ["bare"], )" + text + "}\n" +
          R"({"id": "no text", "references": ["synthetic-150"]})" + "\n" +
          R"({"id": "nothing", "title": "xyzzy"})",
      report);
  const auto cited = model.vectors.row(*ModelIndex(model).find(1, "synthetic-150"));
  const auto author = model.vectors.row(*ModelIndex(model).find(0, "Author 100"));
  CHECK(cosine(vectors.row(1), cited) > cosine(vectors.row(0), cited) + 0.1);
  CHECK(cosine(vectors.row(2), author) > cosine(vectors.row(0), author) + 0.1);
  check_close(copy_of(vectors.row(3)), copy_of(vectors.row(0)));
  CHECK(cosine(vectors.row(4), cited) > 0.7);
  CHECK(copy_of(vectors.row(5)) == std::vector<float>(16));
  CHECK_THAT(report.warnings, Contains("1 new node of type paper (the first is 'nothing')"));
  CHECK_THAT(report.notes, Contains("cites: 3 edges lead to or from a new node"));

  const auto backend = cpu();
  ModelIndex index(model);
  Embedder embedder({*backend, 1, report}, index);
  check_close(embedder.embed_text("The QUERY of a galaxy!", 1), copy_of(vectors.row(0)));
  CHECK_THAT(input_error([&] { embedder.embed_text("xyzzy", 1); }), Contains("no word"));
}

TEST_CASE("features work beside the text or in place of it, for new nodes too") {
  const Folder folder;
  const fs::path features = write_topic_features(folder);
  const std::string old_papers =
      synthetic_papers(kTwoTopics, [](Paper& paper) { return *paper.year < 2014; });
  const std::string encoder = GENERATE("text.encoder=none", "text.encoder=bag");
  save_model(train_on(old_papers, small_config("fast", {encoder, "train.max_steps=100",
                                                        "data.features.paper=" + features.string()})),
             folder / "model");
  const Model model = load_model(folder / "model");

  Recorder report;
  const std::string ids_alone = synthetic_papers(kTwoTopics, [](Paper& paper) {
    paper = {paper.id};
    return true;
  });
  const HostMatrix vectors = embed_papers(model, ids_alone, report, {{"paper", features}});
  std::vector<int> topics;
  synthesise(kTwoTopics, 1, [&](const Paper&, int topic) { topics.push_back(topic); });
  for (Row row{160}; row < 200; ++row)
    CHECK(topics[by_cosine(model, vectors.row(row), 1).at(0)] == topics[row]);

  CHECK(report.warnings.empty());
  embed_papers(model, ids_alone, report);
  CHECK_THAT(report.warnings, Contains("200 new nodes have none"));
  write_named_vectors(folder / "", "narrow", std::vector<std::string>{"synthetic-0"}, std::vector<float>{1},
                      1);
  CHECK_THAT(input_error([&] { embed_papers(model, ids_alone, report, {{"paper", folder / "narrow.npy"}}); }),
             Contains("trained with 3"));
}

TEST_CASE("a type with features is never a hub") {
  const Folder folder;
  write_named_vectors(folder / "", "v", std::vector<std::string>{"Synthetic venue 0", "Synthetic venue 1"},
                      std::vector<float>{1, 2}, 1);
  const std::string features = "data.features.venue=" + (folder / "v.npy").string();
  const std::string papers = synthetic_papers(kTwoTopics);
  CHECK(train_on(papers, small_config("fast")).hubs.size() == 1);
  CHECK(train_on(papers, small_config("fast", {features})).hubs.empty());
  CHECK_THAT(input_error([&] { train_on(papers, small_config("fast", {features, "walks.hubs=venue"})); }),
             Contains("unused"));
}

TEST_CASE("word vectors come from a file, in the file's own spelling") {
  const Folder folder;
  const std::string file =
      "words.file=" +
      folder.write("glove.txt", "Galaxy 3 0\ngalaxy 9 9\nSTAR 3 0\nquery 0 1\nxyzzy 1 1\n").string();
  Model model = train_on(synthetic_papers(kTwoTopics), small_config("paper", {file, "words.whiten=false"}));
  const auto vector = [&](const char* word) {
    return model.encoder.words.row(std::ranges::find(model.vocabulary.words, word) -
                                   model.vocabulary.words.begin());
  };
  CHECK(cosine(vector("galaxy"), vector("star")) == Approx(1));
  CHECK(cosine(vector("galaxy"), vector("query")) == Approx(0).margin(1e-6));
  // Wider vectors lose their weakest directions, before whitening could make those look like the rest.
  folder.write("glove.txt", "galaxy 0.01 5 0\nstar -0.01 5 0\nquery 0 -5 4\nindex 0 -5 -4\n");
  model = train_on(synthetic_papers(kTwoTopics), small_config("paper", {file, "model.dim=2"}));
  CHECK(cosine(vector("galaxy"), vector("star")) == Approx(1));
  CHECK(cosine(vector("galaxy"), vector("query")) == Approx(-1 / std::sqrt(3)));

  folder.write("glove.txt", "xyzzy 1 1\n");
  CHECK_THAT(input_error([&] { train_on(synthetic_papers(kTwoTopics), small_config("paper", {file})); }),
             Contains("none of its 1 words"));
}
