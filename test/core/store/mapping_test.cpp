// A mapped model gives a loaded one's answers, or else an error.
#include <thread>

#include <fmt/ranges.h>
#include "core/search/searcher.h"
#include "core/store/checksums.h"
#include "core/store/model_store.h"
#include "test/support/catch.h"
#include "test/support/files.h"
#include "test/support/types.h"

using namespace carl;
using namespace carl::test;

namespace {

/// Many of its files are large enough to be checked by blocks.
const Model& large_enough_model() {
  static const Model model = train_on(synthetic_papers({.papers = 2500, .authors = 3000, .venues = 12}),
                                      small_config("fast", {"ranking.weights=built-in"}));
  return model;
}

/// Of queries of every kind, as one text.
std::string answers_of(const ModelIndex& index) {
  const Model& model = index.model();
  Reporter quiet;
  const auto backend = cpu();
  Searcher searcher({*backend, 1, quiet}, index);
  QueryMaker& queries = searcher.queries();
  const auto about = [&](const std::string& node) { return queries.of_nodes(queries.find(Strings{node})); };
  std::string text;
  for (const Query& query :
       {queries.of_text(model.nodes[kPaper].names[7]), about("paper:" + model.nodes[kPaper].ids[1900]),
        about("author:" + fold(model.nodes[kAuthor].names[40]))}) {
    for (const auto& [type, rank] :
         {std::pair(kAuthor, Rank::learned), {kPaper, Rank::learned}, {kPaper, Rank::cosine}}) {
      const SearchOptions options{
          .type = type, .filters = {.min_links = 1, .exclude_linked = true}, .rank = rank, .reasons = true};
      for (const Hit& hit : searcher.search(query, options).matches) {
        text += fmt::format("{} {} {} {}\n", name_of(model, hit.node), hit.score,
                            fmt::join(hit.reason.words, " "), index.describe(hit.node).text());
      }
    }
  }
  return text;
}

std::string answers_from_files(const std::filesystem::path& folder) {
  const MappedModel mapped = map_model(folder);
  return answers_of(ModelIndex(mapped.model, 1, mapped.files));
}

}  // namespace

TEST_CASE("a mapped model answers as it did in memory, from several threads and once its folder is gone") {
  const Folder folder;
  save_model(large_enough_model(), folder / "model");
  const std::string expected = answers_of(ModelIndex(large_enough_model()));
  const MappedModel mapped = map_model(folder / "model");
  const ModelIndex index(mapped.model, 1, mapped.files);
  std::filesystem::remove_all(folder / "model");

  Strings answers(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(answers.size());
    for (std::string& own : answers) threads.emplace_back([&index, &own] { own = answers_of(index); });
  }
  CHECK(answers == Strings(answers.size(), expected));

  save_model(mapped.model, folder / "copy");
  save_model(large_enough_model(), folder / "model");
  CHECK(model_stamp(folder / "copy") == model_stamp(folder / "model"));
}

TEST_CASE("indexes that a folder lacks are made as they are needed") {
  const Folder folder;
  save_model(large_enough_model(), folder / "model");
  const std::string expected = answers_from_files(folder / "model");
  std::filesystem::remove_all(folder / "model" / StoredIndexes::kFolder);
  std::filesystem::remove(folder / "model" / kChecksumList);
  write_checksums(folder / "model");
  CHECK(answers_from_files(folder / "model") == expected);
}

TEST_CASE("a damaged block of any file never changes an answer, and a check of all blocks finds it") {
  const Folder folder;
  const std::filesystem::path model = folder / "model";
  save_model(large_enough_model(), model);
  const std::string expected = answers_from_files(model);
  Random random(RandomKey{3});
  int refused_in_use = 0;
  int not_used = 0;
  for (const auto& [name, whole] : files_in(model)) {
    for (int trial = 0; trial < 2 && !whole.empty(); ++trial) {
      std::string damaged = whole;
      const std::size_t first = random.below(static_cast<std::uint32_t>(whole.size()));
      for (std::size_t at = first; at < std::min(first + 3000, whole.size()); ++at) damaged[at] ^= 0x55;
      folder.write("model/" + name, damaged);
      CAPTURE(name, first);
      const bool opens = input_error([&] { map_model(model); }) == "no error";
      std::string answers;
      const std::string error = input_error([&] { answers = answers_from_files(model); });
      if (error == "no error") {
        CHECK(answers == expected);
        ++not_used;
      } else {
        CHECK_THAT(error, Contains("damaged") && Contains(std::filesystem::path(name).filename()));
        refused_in_use += opens ? 1 : 0;
      }
      CHECK_THAT(input_error([&] { load_model(model); }), Contains("damaged"));
    }
    folder.write("model/" + name, whole);
  }
  CHECK(refused_in_use > 0);
  CHECK(not_used > 0);
}
