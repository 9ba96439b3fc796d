#include <zlib.h>

#include <map>

#include "core/io/npy.h"
#include "core/io/times.h"
#include "core/io/word_vectors.h"
#include "core/network/read_network.h"
#include "test/support/catch.h"
#include "test/support/support.h"

using namespace carl;
using namespace carl::test;
using namespace std::string_literals;
using Strings = std::vector<std::string>;

namespace {

std::string gzipped(const std::string& bytes) {
  const Folder folder;
  gzFile file = gzopen((folder / "f").c_str(), "wb");
  gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
  gzclose(file);
  return read_file(folder / "f");
}

std::map<std::string, std::vector<float>> word_vectors(const std::string& bytes) {
  std::map<std::string, std::vector<float>> words;
  read_word_vectors(Folder().write("vectors", bytes),
                    [&](std::string_view word, std::span<const float> values) {
                      words[std::string(word)].assign(values.begin(), values.end());
                    });
  return words;
}

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string npy(const std::string& fields, const std::string& values) {
  return "\x93NUMPY\x01\x00"s + static_cast<char>(fields.size()) + '\0' + fields + values;
}

}  // namespace

TEST_CASE("a gzip file of papers reads like a plain one, unless it is cut short") {
  const Folder folder;
  const auto ids = [&](const std::string& bytes) {
    Reporter quiet;
    return read_network({.papers = {folder.write("papers", bytes)}, .skip_bad = true}, {}, quiet)
        .nodes[1]
        .ids;
  };
  for (const char* text : {"{\"id\": 1}\n{\"id\": 2}\n", "#index1\n#index2\n", "id,title\n1,a\n2,b\n",
                           "PT J\nUT 1\nER\nPT J\nUT 2\nER\n"}) {
    const std::string whole = gzipped(text);
    CHECK(ids(whole) == Strings{"1", "2"});
    CHECK_THAT(input_error([&] { ids(whole.substr(0, whole.size() - 3)); }),
               Contains("damaged or cut short"));
  }
}

TEST_CASE("times are years, dates or timestamps, and never a guess") {
  CHECK(parse_time("2001") == 2001.0);
  CHECK(parse_time("2001-07-02T12:00:00Z") == 2001.5);
  CHECK(parse_time("2001/7/2 12:00") == 2001.5);
  CHECK(parse_time("978307200") == 2001.0);
  for (const char* unclear : {"", "01/02/2001", "2001.5", "2001-13", "2001-02-30", "01", "soon"})
    CHECK_FALSE(parse_time(unclear));
  CHECK(find_year("June 15, 2001") == 2001);
  CHECK(find_year("20010615") == 2001);
  CHECK_FALSE(find_year("1999-2001"));
}

TEST_CASE("every format of word vectors gives the same values") {
  const std::map<std::string, std::vector<float>> expected{{"и", {0.5F, -2}}, {"The", {1e-3F, 10}}};
  const std::string first = "и " + bytes_of(expected.at("и"));
  const std::string second = "The " + bytes_of(expected.at("The"));
  const std::vector<std::string> files{
      "и 0.5 -2\nThe 1e-3 10"s, "2 2\r\nи 0.5 -2 \r\n\r\nThe\t0.001\t10 \r\n"s, "2 2\n" + first + second,
      gzipped("2 2\n" + first + '\n' + second + '\n')};
  for (const std::string& file : files) CHECK(word_vectors(file) == expected);
  const auto error = [](const std::string& bytes) { return input_error([&] { word_vectors(bytes); }); };
  CHECK_THAT(error("a 1 2\nb 1\n"), Contains("vectors:2: expected a word and 2 numbers"));
  CHECK_THAT(error("a 1 2\nb 1 2 3\n"), Contains("vectors:2:") && Contains("more numbers"));
  CHECK_THAT(error("a 1 nan\n"), Contains("vectors:1:"));
  CHECK_THAT(error("3 2\na 1 2\n"), Contains("header promises 3"));
  CHECK_THAT(error("3 2\n" + first + second), Contains("entry 3: the file ends"));
  CHECK_THAT(error("1 99999999999\n" + first), Contains("1 to 4096 numbers"));
  CHECK_THAT(error(""), Contains("no word vectors"));
}

TEST_CASE(".npy files of any float type and order are read, and bad ones refused") {
  const Folder folder;
  const HostMatrix matrix{2, 3, {1, 2, 3, 4, 5, 6}};
  write_npy(folder / "own.npy", matrix);
  CHECK(read_npy(folder / "own.npy") == matrix);
  const auto read_bytes = [&](const std::string& type, const std::string& rest, const std::string& values) {
    return read_npy(
        folder.write("f.npy", npy("{'descr': '" + type + "', 'fortran_order': " + rest + ", }", values)));
  };
  CHECK(read_bytes("<f8", "True, 'shape': (2, 3)", bytes_of<double>({1, 4, 2, 5, 3, 6})) == matrix);
  CHECK(read_bytes("<f2", "False, 'shape': (1, 2)", bytes_of<std::uint16_t>({0x3C00, 0xC000})).values ==
        std::vector<float>{1, -2});
  CHECK_THAT(input_error([&] { read_bytes("<f4", "False, 'shape': (4000000000, 4000000000)", "abcd"); }),
             Contains("cut short"));
  CHECK_THAT(input_error([&] { read_bytes("<f4", "False, 'shape': (1,)", "abcd"); }),
             Contains("two dimensions"));
  CHECK_THAT(input_error([&] { read_bytes("|O", "False, 'shape': (1, 1)", "abcd"); }), Contains("float32"));

  const auto named = [&](const std::string& ids) {
    folder.write("own.ids", ids);
    return read_named_vectors(folder / "own.npy").ids;
  };
  CHECK(named("a\r\nb c\r\n\r\n") == Strings{"a", "b c"});
  CHECK_THAT(input_error([&] { named("id\na\nb\n"); }), Contains("has 3 ids"));
  CHECK_THAT(input_error([&] { named("a\na\n"); }), Contains("own.ids:2: the id 'a' is listed twice"));
}

TEST_CASE("real files of word vectors are read whole", "[.][real]") {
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
  read_word_vectors(real_data("formats/" + name), [&](std::string_view word, std::span<const float> vector) {
    words.emplace_back(word);
    values.insert(values.end(), vector.begin(), vector.end());
  });
  REQUIRE(std::ssize(words) == count);
  CHECK(std::ssize(values) == count * dim);
  CHECK(values.front() == Approx(first_value).margin(1e-5));
  CHECK(words.back() == last_word);
}
