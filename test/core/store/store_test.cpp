// The model folder: what comes back from it, and what survives a fault.
#include <thread>

#include "core/io/npy.h"
#include "core/new_nodes/infer.h"
#include "core/pretrained/sentence_model.h"
#include "core/store/checksums.h"
#include "core/store/folder_lock.h"
#include "core/store/model_store.h"
#include "test/kernels/harness.h"
#include "test/support/catch.h"
#include "test/support/files.h"

using namespace carl;
using namespace carl::test;
namespace fs = std::filesystem;

namespace {

constexpr const char* kFormat1 = CARL_SOURCE_DIR "/test/core/store/format_1";
constexpr const char* kFormat2 = CARL_SOURCE_DIR "/test/core/store/format_2";

constexpr const char* kFormat3 = CARL_SOURCE_DIR "/test/core/store/format_3";
constexpr const char* kFormat4 = CARL_SOURCE_DIR "/test/core/store/format_4";

constexpr const char* kFormat5 = CARL_SOURCE_DIR "/test/core/store/format_5";

/// It has features, DOIs and a GRU.
Model stored_model() {
  return load_model(kFormat2);
}

std::string load_error(const fs::path& folder) {
  return input_error([&] { load_model(folder); });
}

void replace_in(const fs::path& path, const std::string& old_text, const std::string& new_text) {
  std::string text = read_file(path);
  write_file(path, {text.replace(text.find(old_text), old_text.size(), new_text)});
}

}  // namespace

TEST_CASE("a model comes back whole from a moved folder, and may be saved over itself") {
  const Folder folder;
  Config config = small_config(GENERATE("default", "paper", "line"));
  Model model = train_on(synthetic_papers({60, 40, 2}), config);
  model.config.data.papers = {"relative/papers.jsonl"};
  save_model(model, folder / "first");
  fs::rename(folder / "first", folder / "moved");
  save_model(load_model(folder / "moved"), folder / "second");
  save_model(load_model(folder / "second"), folder / "second");
  check_same_files(folder / "moved", folder / "second");
  CHECK(files_in(folder / "second").size() == (model.text_types.empty() ? 65 : 74));
  CHECK(load_model(folder / "second").nodes[1].texts == model.nodes[1].texts);
  CHECK(load_model(folder / "second").losses == model.losses);
}

TEST_CASE("ids, names and DOIs come back exactly") {
  const std::vector<std::string> awkward{"\xEF\xBB\xBFmark", "",    " a ",     "\\n", "\\",
                                         "\xFF\xFE",         "c\r", {"\0z", 2}};
  const Folder folder;
  Model model = stored_model();
  NodeSet& papers = model.nodes[1];
  for (auto* list : {&papers.ids, &papers.names, &papers.dois}) std::ranges::copy(awkward, list->begin());
  papers.names.back() = papers.dois.back() = "two\nlines\\\n";
  save_model(model, folder / "model");
  const NodeSet loaded = load_model(folder / "model").nodes[1];
  CHECK(loaded.ids == papers.ids);
  CHECK(loaded.names == papers.names);
  CHECK(loaded.dois == papers.dois);

  papers.ids[0] = "two\nlines";
  CHECK_THAT(input_error([&] { save_model(model, folder / "model"); }), Contains("line break"));
  CHECK(load_model(folder / "model").nodes[1].ids == loaded.ids);
}

TEST_CASE("a model of any earlier format opens, and embeds as it did") {
  const fs::path given = kFormat1;
  const int format = GENERATE(1, 2);
  const Model model = format == 1 ? load_model(given / "model") : stored_model();
  CHECK(model.types.nodes() == 12 + 20 + 2);
  CHECK(model.nodes[1].added == (format == 1 ? 0 : 3));
  CHECK(model.nodes[0].dois.empty());
  CHECK(model.nodes[1].dois.size() == (format == 1 ? 0 : 20));
  CHECK(model.losses.values == (format == 1 ? std::vector<float>{} : std::vector<float>{10, 2.5, 20, 1.25}));
  if (format == 2) {
    CHECK(model.nodes[1].dois[1] == "10.0000/synthetic.1");
    CHECK(model.nodes[1].names[0] == "Synthetic $\\nu$ on\ntwo lines");
  }
  Reporter quiet;
  const Network fresh = look_up_text(model, read_file(given / "new.jsonl"));
  check_close(
      embed({*cpu(), 1, quiet}, model, fresh, {{"paper", given / "features.npy"}}).at("paper").vectors.values,
      read_npy(given / "expected.npy").values);
}

TEST_CASE("a model of format 3 has its texts, words and outside works") {
  const Model model = load_model(kFormat3);
  CHECK(model.nodes[1].texts.all().at(1) ==
        "kisa lora vera galaxy galaxy\nthe doda sola kaga planet bira luminosity guda");
  CHECK(model.nodes[1].bylines.all().at(1) == "Author 1\tAuthor 0");
  CHECK(model.nodes.at(model.outside.value()).ids.size() == 3);
  const WordIndex& stored = model.indexes[1].texts;
  const WordIndex made = WordIndex::of(model.nodes[1].texts, 1);
  CHECK(stored.words == made.words);
  CHECK(stored.rows.values == made.rows.values);
  CHECK(stored.counts == made.counts);
}

TEST_CASE("a model of format 4 has its merges, aliases and places") {
  const Model model = load_model(kFormat4);
  CHECK(mentions_of(model.nodes[0], Row{}) ==
        std::vector<Mention>{{"Roe, J.", "Roe, J."}, {"Roe, Jane", "Roe, Jane", "", "0000-0002-1825-0097"}});
  CHECK(model.aliases == std::vector<Alias>{{"author", "Bob", "", "Day, Robert"}});
  CHECK(model.nodes[1].places.all().at(0) == "roe\t2001\t4\t12");
}

TEST_CASE("a model of format 5 has its pretrained encoder, which gives the vectors that it stored") {
  const Model model = load_model(kFormat5);
  REQUIRE(model.pretrained);
  const auto device = cpu();
  SentenceEncoder encoder(*device, 1, read_sentence_model(*model.pretrained, "stored"));
  check_close(encoder.encode(model.nodes[1].texts).values, model.nodes[1].sentence_vectors.all().values);
  CHECK(model.encoder.features.at(0).rows == encoder.dim());
}

TEST_CASE("any file that is cut short, changed or missing is named") {
  const Folder folder;
  const fs::path model = folder / "model";
  save_model(load_model(GENERATE(kFormat2, kFormat4, kFormat5)), model, "origin");
  for (const auto& [name, whole] : files_in(model)) {
    CAPTURE(name);
    const auto check_error = [&, file = fs::path(name).filename()] {
      CHECK_THAT(load_error(model), Contains("damaged") && Contains(file));
    };
    for (const std::size_t at : {std::size_t{0}, whole.size() / 3, whole.size() - 1}) {
      if (whole.empty()) break;
      CAPTURE(at);
      folder.write("model/" + name, whole.substr(0, at));
      check_error();
      std::string flipped = whole;
      flipped[at] ^= 1;
      folder.write("model/" + name, flipped);
      check_error();
    }
    fs::remove(model / name);
    check_error();
    CHECK(model_origin(model).empty());
    folder.write("model/" + name, whole);
  }
  CHECK(load_error(model) == "no error");
  CHECK(model_origin(model) == "origin");
  replace_in(model / "model.yaml", "format: " + std::to_string(kModelFormat), "format: 1");
  CHECK_THAT(load_error(model), Contains("damaged"));
}

TEST_CASE("format 1 has no checksums, and still no count or header is believed") {
  const Folder folder;
  const fs::path model = folder / "model";
  fs::copy(fs::path(kFormat1) / "model", model, fs::copy_options::recursive);
  for (const auto& [name, whole] : files_in(model)) {
    CAPTURE(name);
    folder.write("model/" + name, whole.substr(0, name == "model.yaml" ? 60 : whole.size() / 3));
    CHECK_THAT(load_error(model), Contains("damaged") || Contains("not a CARL model"));
    folder.write("model/" + name, whole);
  }
  const auto [name, truth, lie] = GENERATE(table<std::string, std::string, std::string>(
      {{"model.yaml", "nodes: 20", "nodes: 2000000000"},
       {"model.yaml", "edges: 52", "edges: 4000000000000"},
       {"model.yaml", "words: 161", "words: -1"},
       {"paper.npy", "(20, 8), }           ", "(2000000000000, 8), }"},
       {"state/trained.npy", "(34, 8), }                  ", "(4611686018427387904, 8), } "}}));
  replace_in(model / name, truth, lie);
  CHECK_THAT(load_error(model), Contains("damaged"));
}

TEST_CASE("a model from a newer release says so") {
  const Folder folder;
  folder.write("bare/model.yaml", "carl_model_format: 99\n");
  CHECK_THAT(load_error(folder / "bare"), Contains("format 99") && Contains("newer CARL"));
  save_model(stored_model(), folder / "model");
  replace_in(folder / "model/model.yaml", "  finish:\n", "  finish:\n    polish: 1\n");
  fs::remove(folder / "model" / kChecksumList);
  write_checksums(folder / "model");
  CHECK_THAT(load_error(folder / "model"), Contains("finish.polish") && Contains("newer CARL"));
}

TEST_CASE("saving replaces only a model, and keeps the user's files in it") {
  const Folder folder;
  Model model = stored_model();
  folder.write("thesis/model.yaml", "mine: true\n");
  CHECK_THAT(input_error([&] { save_model(model, folder / "thesis"); }), Contains("not a CARL model"));
  CHECK(read_file(folder / "thesis/model.yaml") == "mine: true\n");
  {
    const FolderLock next_run(folder / "thesis");
  }
  const auto rescued = [](const fs::directory_entry& entry) {
    return is_model_folder(entry.path() / "model");
  };
  CHECK(std::ranges::count_if(fs::directory_iterator(folder / ""), rescued) == 1);

  save_model(model, folder / "runs/model/");
  folder.write("runs/model/notes.txt", "keep");
  model.steps = 777;
  save_model(model, folder / "runs/model");
  CHECK(load_model(folder / "runs/model").steps == 777);
  CHECK(read_file(folder / "runs/model/notes.txt") == "keep");
  CHECK(names_in(folder / "runs") == Names{"model"});
}

TEST_CASE("a full disk leaves the earlier model, and nothing else") {
  const Folder folder;
  Model model = stored_model();
  save_model(model, folder / "model");
  model.steps = 777;
  const auto save = [&](rlim_t bytes) {
    const FullDisk disk(bytes);
    save_model(model, folder / "model");
  };
  CHECK_THROWS_WITH(save(GENERATE(0, 600, 4000)), Contains("cannot write"));
  CHECK(load_model(folder / "model").steps == 40);
  CHECK(names_in(folder / "") == Names{"model"});
}

TEST_CASE("a reader never gets parts of two models") {
  const Folder folder;
  Model model = stored_model();
  const auto save = [&](Index version) {
    model.steps = version;
    model.trained.own().values[0] = model.type_means.values[0] = static_cast<float>(version);
    save_model(model, folder / "model");
  };
  save(0);
  const std::jthread writer([&] {
    for (Index version = 1; version <= 4; ++version) save(version);
  });
  for (Index seen = 0; seen < 4;) {
    const Model loaded = load_model(folder / "model");
    seen = loaded.steps;
    REQUIRE((loaded.trained.all().values[0] == seen && loaded.type_means.values[0] == seen));
  }
}

TEST_CASE("one lock is held on a folder, under any of its names, and it leaves nothing") {
  const Folder folder;
  {
    const FolderLock lock(folder / "new/model");
    fs::create_directory_symlink(folder / "new", folder / "link");
    for (const char* name : {"new/model", "new/./model/", "link/model"})
      CHECK_THAT(input_error([&] { const FolderLock second(folder / name); }), Contains("another run"));
    const FolderLock neighbour(folder / "new/other");
  }
  CHECK(names_in(folder / "") == Names{"link"});
  CHECK_NOTHROW(FolderLock(folder / "new/model"));
}

TEST_CASE("the next run finishes a replacement that was killed, and clears the rest") {
  const Folder folder;
  Model model = stored_model();
  folder.write(".model.carl-aaaaaa/partial/paper.npy", "half");
  folder.write(".model.lock", "");
  folder.write(".other.carl-aaaaaa/partial/paper.npy", "another run's");
  // After a swap, the earlier model has the new one's name; without one, the destination is absent a moment.
  const bool swapped = GENERATE(true, false);
  const std::string earlier = swapped ? ".model.carl-bbbbbb/model" : ".model.carl-bbbbbb/earlier";
  save_model(model, folder / earlier);
  folder.write(earlier + "/notes.txt", "keep");
  model.steps = 777;
  save_model(model, folder / (swapped ? "model" : ".model.carl-bbbbbb/model"));

  {
    const FolderLock lock(folder / "model");
  }
  CHECK(names_in(folder / "") == Names{"model", ".other.carl-aaaaaa"});
  CHECK(load_model(folder / "model").steps == 777);
  CHECK(read_file(folder / "model/notes.txt") == "keep");
}
