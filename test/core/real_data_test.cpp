// Checks on real files, which are not part of the repository. CARL_DATA_DIR names their folder.

#include "core/io/word_vectors.h"
#include "test/catch.h"
#include "test/skip.h"
#include "test/support.h"

using namespace carl;
using namespace carl::test;

namespace {

std::filesystem::path real(const std::string& name) {
  std::filesystem::path path = std::filesystem::path(CARL_DATA_DIR) / name;
  if (!std::filesystem::exists(path)) skip(path.string() + " is absent");
  return path;
}

}  // namespace

TEST_CASE("hep-th has its published counts", "[real]") {
  Recorder report;
  read_problem(
      load_config(
          {"", "default", {"data.papers=" + real("hepth/papers.jsonl.gz").string(), "data.before=2001"}}),
      2, report);
  CHECK_THAT(report.notes, Contains("Read 29555 records: 22071 papers, 7168 authors"));
  CHECK_THAT(report.notes, Contains("fitted last: venue\n"));
}

TEST_CASE("real files of word vectors are read whole", "[real]") {
  const auto [name, count, dim, first_value, last_word] =
      GENERATE(table<std::string, int, int, float, std::string>({
          {"word2vec-text.txt", 41, 100, 1.47243F, "Berlin-Spandau"},
          {"word2vec-binary.bin", 41, 100, 1.47243F, "Berlin-Spandau"},
          {"word2vec-binary-no-newline.bin", 1000, 10, 0.421453F, "hold"},
          {"glove.txt", 76, 50, 0.418F, "into"},
          {"fasttext-english.vec", 600, 10, -0.65992F, "alleged"},
          {"fasttext-russian.vec", 291, 5, -0.11189F, "напротив;"},
      }));
  std::vector<std::string> words;
  std::vector<float> values;
  read_word_vectors(real("formats/" + name), [&](std::string_view word, std::span<const float> vector) {
    words.emplace_back(word);
    values.insert(values.end(), vector.begin(), vector.end());
  });
  REQUIRE(std::ssize(words) == count);
  CHECK(std::ssize(values) == count * dim);
  CHECK(values.front() == Approx(first_value).margin(1e-5));
  CHECK(words.back() == last_word);
}
