#include <zlib.h>

#include <map>

#include "core/io/npy.h"
#include "core/io/times.h"
#include "core/io/word_vectors.h"
#include "core/papers/bibliography.h"
#include "test/catch.h"
#include "test/support.h"

using namespace carl;
using namespace carl::test;
using namespace std::string_literals;
using Strings = std::vector<std::string>;

namespace {

const std::string kPapers =
    R"({"id": "p1", "title": "Émile's one", "abstract": "x", "authors": ["A", "B", "A"], "venue": "V", "year": 2000, "references": ["p2", "p1", "gone"]})"
    "\n"
    R"({"id": "p2", "title": "Two", "authors": [{"id": 7, "name": "Seven"}], "venue": null, "year": 2001, "doi": "d"})"
    "\n";

Network read(const std::string& bytes, Reporter& reporter, Config::Data data = {}) {
  const Folder folder;
  data.papers = {folder.write("papers.jsonl", bytes)};
  return read_bibliography(data, {}, reporter);
}

/// Everything that a reader makes, as text.
std::string outline(const std::string& bytes) {
  Reporter quiet;
  const Network network = read(bytes, quiet);
  std::string text;
  for (const NodeSet& nodes : network.nodes) {
    for (std::size_t i = 0; i < nodes.ids.size(); ++i) text += nodes.ids[i] + '=' + nodes.names[i] + ' ';
  }
  for (const Relation& relation : network.relations) {
    for (const Edge& edge : relation.edges) {
      text += relation.name + ':' + network.nodes[relation.from].ids[edge.from] + '>' +
              network.nodes[relation.to].ids[edge.to] + '@' + std::to_string(static_cast<int>(edge.time)) +
              ' ';
    }
  }
  for (const std::int32_t word : network.corpus.texts.values) text += network.corpus.words[word] + ' ';
  return text;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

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

TEST_CASE("papers become a network, and what is left out is counted", "[io]") {
  CHECK(outline(kPapers) ==
        "A=A B=B 7=Seven p1=Émile's one p2=Two V=V writes:A>p1@2000 writes:B>p1@2000 writes:7>p2@2001 "
        "cites:p1>p2@2000 appears_in:p1>V@2000 émile's one x two ");
  Recorder report;
  read(kPapers + R"({"id": "p1", "title": "again"})", report);
  for (const char* line :
       {"Read 3 records: 2 papers, 3 authors, 1 venues", "1 records left out: an earlier one",
        "1 citations left out: of papers that are not", "1 citations left out: of the citing",
        "1 authors or references listed twice", "1 papers have no abstract", "1 papers have no venue",
        "\"doi\""}) {
    CHECK_THAT(report.notes, Contains(line));
  }
  CHECK_THAT(report.warnings, Contains("papers.jsonl:3: the id 'p1'"));
}

TEST_CASE("papers as people save them read like clean ones", "[io]") {
  std::string utf16 = "\xFF\xFE";
  for (const char c : replaced(kPapers, "É", "\xC9")) utf16 += {c, '\0'};
  const std::string clean = outline(kPapers);
  for (const std::string& variant :
       {gzipped(kPapers), utf16, "\xEF\xBB\xBF" + kPapers, replaced(kPapers, "\n", "\r\n  \r\n"),
        replaced(kPapers, "\n", "\r"), kPapers.substr(0, kPapers.size() - 1),
        replaced(kPapers, "\"title\"", "\"Title\""), replaced(kPapers, "2001", "\"15/06/2001\""),
        replaced(kPapers, "2001", "2001.0"), replaced(kPapers, "\"p2\"", "\" p2 \"")}) {
    CHECK(outline(variant) == clean);
  }
}

TEST_CASE("a bad record is an error with its file and line", "[io]") {
  const auto error = [](const std::string& bytes) { return input_error([&] { outline(bytes); }); };
  CHECK_THAT(error(kPapers + R"({"id": "p3", "title": )"), Contains("papers.jsonl:3: not valid JSON"));
  CHECK_THAT(error(kPapers + "\n[1]"), Contains("papers.jsonl:4: this is a JSON array"));
  CHECK_THAT(error(R"({"title": "t"})"), Contains(":1: the paper has no \"id\""));
  CHECK_THAT(error(R"({"id": "a", "ID": "b"})"), Contains(":1: \"id\" is given twice"));
  CHECK_THAT(error(R"({"id": "a", "authors": "A, B"})"), Contains(":1: \"authors\" must be a list"));
  CHECK_THAT(error(R"({"id": "a", "authors": [{"given": "A"}]})"),
             Contains(":1: \"authors\" must be a name"));
  CHECK_THAT(error(R"({"id": "a", "year": "1/2/03"})"), Contains(":1: \"year\" must be a year"));
  CHECK_THAT(error(" \n"), Contains("papers.jsonl:1: the file is empty"));
  CHECK_THAT(error(gzipped(kPapers).substr(0, gzipped(kPapers).size() - 3)),
             Contains("damaged or cut short"));
}

TEST_CASE("names that differ only in spelling stay apart, with a warning", "[io]") {
  Recorder report;
  const Network network =
      read(kPapers + R"({"id": "p3", "authors": ["\u00e9", "e\u0301"], "venue": "v."})", report);
  CHECK(network.nodes[2].ids == Strings{"V", "v."});
  CHECK_THAT(report.warnings, Contains("1 authors differ") && Contains("such as 'V' and 'v.'"));
}

TEST_CASE("bytes that are not text are reported", "[io]") {
  Recorder report;
  CHECK(read(kPapers + "{\"id\": \"p3\", \"title\": \"caf\xE9\"}", report).nodes[1].names[2] == "caf\uFFFD");
  CHECK_THAT(report.warnings, Contains("papers.jsonl:3: bytes that are not UTF-8"));
}

TEST_CASE("a period keeps only the papers whose whole year is in it", "[io]") {
  Recorder report;
  const std::string papers = kPapers + R"({"id": "undated"})";
  CHECK(read(papers, report, {.before = 2001.5}).nodes[1].ids == Strings{"p1"});
  CHECK(read(papers, report, {.since = 2001}).nodes[1].ids == Strings{"p2"});
  CHECK_THAT(report.notes, Contains("1 papers left out: no year"));
  CHECK_THAT(input_error([&] { read(papers, report, {.before = 1990}); }), Contains("none of the 3 papers"));
}

TEST_CASE("times are years, dates or timestamps, and never a guess", "[io]") {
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

TEST_CASE("every format of word vectors gives the same values", "[io]") {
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

TEST_CASE(".npy files of any float type and order are read, and bad ones refused", "[io]") {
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
