// A pretrained encoder, from its files to a model that uses it.
#include <nlohmann/json.hpp>

#include "core/io/npy.h"
#include "core/pretrained/hub.h"
#include "core/pretrained/sentence_model.h"
#include "core/store/model_store.h"
#include "test/core/search/searched.h"
#include "test/kernels/harness.h"
#include "test/support/catch.h"
#include "test/support/files.h"

namespace carl::test {
namespace {

std::filesystem::path sample(const std::string& name) {
  return CARL_SOURCE_DIR "/test/core/pretrained/" + name;
}

Strings sample_texts() {
  return nlohmann::json::parse(read_file(sample("texts.json")));
}

HostMatrix vectors_by(const EncoderFiles& files, const Strings& texts, int threads = 1) {
  const auto device = make_backend(threads);
  return SentenceEncoder(*device, threads, read_sentence_model(files, "sample")).encode(texts);
}

TEST_CASE("the vectors are those of the reference implementation", "[any_backend]") {
  const std::string name = GENERATE("bert", "distilbert", "unigram");
  CAPTURE(name);
  check_close(vectors_by(read_encoder_files(sample(name)), sample_texts()).values,
              read_npy(sample(name + ".npy")).values,
              half_precision() ? product_tolerance() : Tolerance{1e-4});
}

TEST_CASE("a text's vector depends on no other text and no number of threads") {
  const EncoderFiles files = read_encoder_files(sample("bert"));
  Strings texts(300, sample_texts().front());
  texts.insert(texts.end(), {"", sample_texts().back()});
  const HostMatrix all = vectors_by(files, texts, 3);
  CHECK(std::ranges::equal(all.row(301), vectors_by(files, {texts.back()}).values));
  CHECK(std::ranges::count(all.row(300), 0.0F) == all.cols);
}

TEST_CASE("other architectures and settings are refused by name") {
  const auto [file, from, to, message] = GENERATE(table<std::string, std::string, std::string, std::string>(
      {{"config.json", "\"bert\"", "\"mpnet\"", "its architecture is mpnet"},
       {"config.json", "\"gelu\"", "\"relu\"", "hidden_act is relu"},
       {"config.json", "\"intermediate_size\": 24", "\"intermediate_size\": 25",
        "config.json asks for [25, 16]"},
       {"modules.json", "models.Normalize", "models.Dense", "sentence_transformers.models.Dense"},
       {"modules.json", "\"1_Pooling\"", "\"../1_Pooling\"", "no plain folder"},
       {"tokenizer.json", "BertPreTokenizer", "ByteLevel", "ByteLevel"},
       {"tokenizer.json", "\"vocab\"", "vocab", "tokenizer.json is cut short or damaged"}}));
  EncoderFiles files = read_encoder_files(sample("bert"));
  files[file].replace(files[file].find(from), from.size(), to);
  CHECK_THAT(input_error([&] { read_sentence_model(files, "sample"); }),
             Contains("the encoder sample") && Contains(message));
}

TEST_CASE("a weights file that is cut short or damaged is named") {
  EncoderFiles files = read_encoder_files(sample("bert"));
  const std::string whole = files["model.safetensors"];
  Strings damaged{whole + "more", std::string(whole).replace(20, 4, "\0\0\0\0", 4),
                  std::string(whole).replace(whole.size() / 2, 64, 64, '\xFF')};
  for (const std::size_t size : {std::size_t{0}, std::size_t{7}, std::size_t{100}, whole.size() - 1})
    damaged.push_back(whole.substr(0, size));
  for (const std::string& bytes : damaged) {
    files["model.safetensors"] = bytes;
    CHECK_THAT(input_error([&] { read_sentence_model(files, "sample"); }),
               Contains("model.safetensors is cut short or damaged"));
  }
}

TEST_CASE("a model holds its encoder, and uses it for new texts, for searches and for growth") {
  const Folder folder;
  std::filesystem::copy(sample("bert"), folder / "encoder", std::filesystem::copy_options::recursive);
  const Config config =
      small_config("fast", {"text.pretrained=" + (folder / "encoder").string(), "ranking.weights=fitted"});
  save_model(train_on(synthetic_papers({300, 100, 2}), config), folder / "model");
  std::filesystem::remove_all(folder / "encoder");
  Searched stored(load_model(folder / "model"));
  const Model& model = stored.model;
  CHECK(std::ranges::any_of(model.encoder.features.at(0).values, [](float weight) { return weight != 0; }));

  // No word of this is in the model's vocabulary.
  const std::string text = "qqq zzz";
  const Query query = stored.searcher.queries().of_text(text);
  CHECK(query.seeds.front().sentence == vectors_by(*model.pretrained, {text}).values);
  CHECK(stored.ranked(query, {kPaper, 3}).size() == 3);

  const std::string paper = R"({"id": "n", "title": "qqq zzz", "authors": ["Ada New"]})";
  const Network fresh = look_up_text(stored.model, paper);
  const Embedding embedding = stored.searcher.queries().embedder().embed(fresh);
  CHECK(embedding.vectors.at("paper").vectors.values == query.seeds.front().vector);
  save_model(updated(model, adding(paper), stored.report), folder / "grown");
  Searched grown(load_model(folder / "grown"));
  CHECK(
      std::ranges::equal(grown.model.nodes[kPaper].sentence_vectors.row(300), query.seeds.front().sentence));
  CHECK(grown.ranked(grown.about("author:Ada New"), {kPaper, 1}) == Strings{"n"});
}

TEST_CASE("an encoder needs text, and a name that can be one") {
  CHECK_THAT(input_error([] { small_config("deepwalk", {"text.pretrained=a/b"}); }),
             Contains("uses no text"));
  Reporter quiet;
  for (const char* name : {"minilm", "./a/b", "/no/such", "a/../b", "a/b?c"})
    CHECK_THAT(input_error([&] { fetch_encoder({name}, quiet); }), Contains("neither a folder nor"));
}

}  // namespace
}  // namespace carl::test
