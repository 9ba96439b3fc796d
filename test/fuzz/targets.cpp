#include "test/fuzz/targets.h"

#include <cmath>
#include <cstring>
#include <stdexcept>

#include "core/assign/boilerplate.h"
#include "core/assign/committee.h"
#include "core/assign/conflicts.h"
#include "core/assign/declarations.h"
#include "core/assign/earlier_round.h"
#include "core/assign/pair_files.h"
#include "core/assign/submissions.h"
#include "core/io/npy.h"
#include "core/io/word_vectors.h"
#include "core/io/workbook.h"
#include "core/pretrained/sentence_model.h"
#include "core/read/formats/formats.h"
#include "core/read/tables/read_tables.h"
#include "core/resume/checkpoint_format.h"
#include "core/store/checksums.h"
#include "core/store/model_store.h"
#include "test/support/support.h"
#include "test/support/workbooks.h"

namespace carl::test {
namespace {

void require(bool ok, const char* what) {
  if (!ok) throw std::logic_error(what);
}

void check(const Network& network) {
  require(network.corpus.texts.size() == network.types.nodes(), "one text a node");
  for (const NodeSet& nodes : network.nodes) {
    for (const std::string& id : nodes.ids)
      require(!id.empty() && id.find_first_of("\r\n") == std::string::npos, "an id is one line");
  }
  for (const Relation& relation : network.relations) {
    for (const Edge& edge : relation.edges) {
      require(edge.from >= 0 && edge.from < network.types.count(relation.from) && edge.to >= 0 &&
                  edge.to < network.types.count(relation.to),
              "an edge joins two nodes");
      require(std::isfinite(edge.weight) && edge.weight >= 0 && !std::isinf(edge.time), "finite values");
    }
  }
}

/// The one reader, and then all the way to a network. Bad records are skipped, so that later ones are read
/// too.
FuzzTarget papers(std::string_view (*read)(Reading&)) {
  return [read](std::string_view bytes) {
    Reporter quiet;
    BadRecords bad(true);
    TextFile file("fuzz", bytes);
    Reading reading({file, bad, quiet, [](Paper&, Index) {}});
    reading.finish(read(reading));
    check(read_text(bytes, quiet, {.skip_bad = true}));
  };
}

/// As each of a chair's files in turn. One that is refused leaves a plain one in its place.
void conference(std::string_view bytes) {
  static const Folder folder;
  Reporter quiet;
  const Network network = read_text("title,authors\nOn graphs,Ann Lee; Bo Wu\n", quiet);
  KnownNodes known(network);
  const Config::Data data{.papers = {folder.write("file", bytes)}, .skip_bad = true};
  Round round{.papers = {{.id = "1", .authors = {{"Ann Lee", "Ann Lee"}}}},
              .members = {{.label = "Bo Wu", .name = "Bo Wu"}}};
  input_error([&] { read_submissions(data, known, quiet, round); });
  TextFile committee("fuzz", bytes);
  input_error([&] { round.members = read_committee(committee, quiet); });
  for (const PairFile kind : {PairFile::conflicts, PairFile::bids})
    input_error([&] { read_pair_file(data.papers.front(), kind, data, quiet, round); });
  input_error([&] { read_earlier_round(data.papers.front(), data, quiet, round); });
  const std::string entry(bytes);
  round.papers.front().entry.affiliations.push_back(entry);
  round.declarations.push_back({.text = entry, .kind = Declaration::Kind::of_member, .member = 0});
  BadRecords bad(true);
  match_declarations(bad, round);
  std::array texts{entry, entry, entry};
  remove_boilerplate(texts);
  require(find_conflicts(round, known, {}).size() == round.papers.size(), "each paper has its conflicts");
}

/// In place of the weights if it holds a NUL, and otherwise of the tokeniser.
void encoder(std::string_view bytes) {
  static const EncoderFiles sample = read_encoder_files(CARL_SOURCE_DIR "/test/core/pretrained/unigram");
  EncoderFiles files = sample;
  files[bytes.find('\0') == std::string_view::npos ? "tokenizer.json" : "model.safetensors"] = bytes;
  const SentenceModel model = read_sentence_model(files, "fuzz");
  for (const std::int32_t token : model.subwords("Ünïcode <s> ﬁne 中文"))
    require(token >= 0 && token < model.tokens.rows, "a token has a row");
}

void check_tables(Config::Data data, std::string_view bytes) {
  data.in_memory = {{"a", bytes}, {"b", bytes}};
  Reporter quiet;
  check(read_tables(data, 1, nullptr, quiet));
}

void network_tables(std::string_view bytes) {
  static const Config config = parse_config(R"(data:
  skip_bad: true
  since: 1000
  nodes: {film: {file: a, id: film, name: title, text: [title, text], time: time}}
  edges: {cast: {file: b, from: film, to: actor, weight: weight, time: time}})");
  check_tables(config.data, bytes);
}

void edge_list(std::string_view bytes) {
  static const Config config =
      parse_config("data: {skip_bad: true, edges: {link: {file: a, from: node, to: node}}}");
  static const Config plain = parse_config("data: {skip_bad: true, edges: {link: {file: [a, b]}}}");
  input_error([&] { check_tables(plain.data, bytes); });
  check_tables(config.data, bytes);
}

/// No mutation would get past an archive's checksums, so any other input is taken for the parts of a
/// workbook, with form feeds between them.
void workbook(std::string_view bytes) {
  Reporter quiet;
  const std::string archive = may_be_workbook(bytes) ? std::string(bytes) : workbook_of(bytes);
  check(read_text(archive, quiet, {.skip_bad = true}));
}

void settings(std::string_view bytes) {
  const std::string saved = to_yaml(parse_config(bytes));
  require(input_error([&] { parse_config(saved); }) == "no error", "a saved config is read back");
}

std::filesystem::path as_file(const std::string& name, std::string_view bytes) {
  static const Folder folder;
  return folder.write(name, bytes);
}

/// The checksum is put right, as no mutation would get past it.
void checkpoint(std::string_view bytes) {
  std::string whole(bytes);
  if (whole.size() >= sizeof(std::uint32_t)) {
    const std::size_t end = whole.size() - sizeof(std::uint32_t);
    const std::uint32_t sum = checksum(std::as_bytes(std::span(whole).first(end)), 0);
    std::memcpy(&whole[end], &sum, sizeof(sum));
  }
  const CheckpointReader reader(as_file("checkpoint", whole));
}

/// Beside the files of a model of format 1, which has no checksums to get past.
void manifest(std::string_view bytes) {
  static const std::filesystem::path model = [] {
    const std::filesystem::path copy = as_file("unused", "").replace_filename("model");
    std::filesystem::copy(CARL_SOURCE_DIR "/test/core/store/format_1/model", copy,
                          std::filesystem::copy_options::recursive);
    return copy;
  }();
  as_file("model/model.yaml", bytes);
  load_model(model);
}

}  // namespace

const std::map<std::string, FuzzTarget>& fuzz_targets() {
  static const std::map<std::string, FuzzTarget> all{
      {"aminer_text", papers(read_aminer_text)},
      {"json", papers(read_json_papers)},
      {"bibtex", papers(read_bibtex)},
      {"tagged_lines", papers(read_tagged_lines)},
      {"paper_table", papers(read_paper_table)},
      {"xml", papers(read_xml_papers)},
      {"workbook", workbook},
      {"edge_list", edge_list},
      {"tables", network_tables},
      {"config", settings},
      {"word_vectors", [](auto bytes) { read_word_vectors(as_file("words", bytes), [](auto, auto) {}); }},
      {"npy", [](auto bytes) { read_npy(as_file("array.npy", bytes)); }},
      {"checkpoint", checkpoint},
      {"manifest", manifest},
      {"conference", conference},
      {"encoder", encoder},
  };
  return all;
}

bool accepts(const FuzzTarget& target, std::string_view bytes) {
  return input_error([&] { target(bytes); }) == "no error";
}

}  // namespace carl::test
