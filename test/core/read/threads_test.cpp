// Reading gives the same network, messages and faults for any number of threads.
#include "kernels/random.h"
#include "test/core/read/papers.h"

using namespace carl;
using namespace carl::test;

namespace {

/// Enough for several batches of the parsers.
constexpr int kRecords = 3500;

/// JSON lines by a few hundred people, whose names come in several spellings.
Strings random_records(std::uint64_t seed) {
  Random random(RandomKey{seed});
  const auto word_of = [](std::uint32_t number) {
    return fmt::format("{:c}a{:c}or", 'B' + number % 20, 'b' + number / 20);
  };
  const auto name_of = [&](std::uint32_t person) {
    const std::string given = word_of(person % 7);
    const std::string surname = word_of(person / 2);
    const std::array spellings{given + ' ' + surname, surname + ", " + given, surname + ' ' + given,
                               given.substr(0, 1) + ". " + surname};
    return spellings.at(random.below(4));
  };
  Strings lines;
  for (int paper = 0; paper < kRecords; ++paper) {
    const std::uint32_t first = random.below(700);
    lines.push_back(fmt::format(
        R"({{"id": "p{}", "title": "On {}", "abstract": "{}", "authors": ["{}", "{}"], "year": 2020, )"
        R"("references": ["p{}"], "extra {}": 1}})",
        paper, word_of(random.below(300)), word_of(random.below(300)), name_of(first),
        name_of(first + 2 + random.below(2)), random.below(kRecords), paper / 700));
  }
  return lines;
}

/// The network and all messages, or the error.
std::string outcome(const Strings& lines, bool skip_bad, int threads) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  Config::Data data;
  data.papers = {"papers"};
  data.in_memory = {{"papers", text}};
  data.skip_bad = skip_bad;
  Recorder recorder;
  try {
    const Network network = read_network(data, {threads}, recorder);
    return recorder.warnings + recorder.notes + outline(network);
  } catch (const InputError& error) {
    return error.what();
  }
}

std::string outcome_for_any_threads(const Strings& lines, bool skip_bad = false) {
  const std::string alone = outcome(lines, skip_bad, 1);
  for (const int threads : {2, 5}) CHECK((outcome(lines, skip_bad, threads) == alone));
  return alone.substr(0, 2000);
}

}  // namespace

TEST_CASE("threads read the same network as one thread does") {
  Strings lines = random_records(GENERATE(1, 2));
  lines[1700] = lines[3100] = "null";
  CHECK_THAT(outcome_for_any_threads(lines),
             Contains("3498 records") && Contains("2 of the entries that are null") &&
                 Contains(R"("extra 0", "extra 1", "extra 2", "extra 3", "extra 4")") && Contains("merged"));
}

TEST_CASE("threads tell the first fault of a long file first") {
  Strings lines = random_records(3);
  lines[2990] = R"({"id": "p5", "title": "Another work altogether", "year": 2020})";
  lines[3010] = "{broken}";
  lines[3020] = R"({"id": "q", "title": "Undated", "year": "soon"})";
  CHECK_THAT(outcome_for_any_threads(lines), Contains("papers:2991: the id 'p5'"));
  CHECK_THAT(outcome_for_any_threads(lines, true),
             Contains("papers:2991:") && Contains("papers:3011:") && Contains("papers:3021:"));
  lines[2990] = "null";
  CHECK_THAT(outcome_for_any_threads(lines), Contains("papers:3011: not valid JSON"));
}

TEST_CASE("a late record of AMiner may have invalid bytes, and another may not") {
  Strings lines = random_records(4);
  lines[2500] = "{\"id\": \"q\", \"title\": \"Caf\xE9\", \"n_citation\": 1}";
  CHECK_THAT(outcome_for_any_threads(lines), Contains("1 invalid byte"));
  lines[2500] = "{\"id\": \"q\", \"title\": \"Caf\xE9\"}";
  CHECK_THAT(outcome_for_any_threads(lines), Contains("papers:2501: the line has bytes that are not valid"));
}
