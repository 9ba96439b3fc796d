// Networks from node and edge tables. All of the tables but the movies' are synthetic.
#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "core/network/lookup.h"
#include "core/network/read_network.h"
#include "core/read/tables/read_tables.h"
#include "core/store/model_store.h"
#include "core/train/train.h"
#include "test/support/catch.h"
#include "test/support/support.h"
#include "test/support/types.h"

using namespace carl;
using namespace carl::test;

namespace {

/// All that a reader makes: a line a type, with `|` after the described nodes, and a line a relation.
std::string table_outline(const Network& network) {
  const auto at = [](float time) { return std::isnan(time) ? "" : fmt::format("@{:g}", time); };
  std::string text;
  for (TypeId type = 0; type < network.types.size(); ++type) {
    const NodeSet& nodes = network.nodes[type];
    text += network.types.name(type) + ':';
    for (Row row{}; row < network.types.count(type); ++row) {
      text += ' ' + nodes.ids[row] + (nodes.names[row].empty() ? "" : '=' + nodes.names[row]) +
              at(nodes.times[row]);
      for (const std::int32_t word : network.corpus.texts[network.types.node(type, row)])
        text += fmt::format("/{}{}", network.corpus.words[word], word);
      text += row + 1 == nodes.described ? " |" : "";
    }
    text += '\n';
  }
  for (const Relation& relation : network.relations) {
    text += relation.name + ':';
    for (const Edge& edge : relation.edges) {
      text += fmt::format(" {}>{}{}{}", network.nodes[relation.from].ids[edge.from],
                          network.nodes[relation.to].ids[edge.to],
                          edge.weight == 1 ? "" : fmt::format("*{}", edge.weight), at(edge.time));
    }
    text += '\n';
  }
  return text;
}

struct Tables : Folder {
  Tables() {
    write("films.csv", "id,Title,year,plot\nf1,\"Red\nSea\",2001,a sea\n007,Blue,2003,sky\nf3,,NA,\n");
    write("cast.tsv", "actor\tfilm\tfee\tsigned\nAnn\t007\t2.5\t2002\nBo\tf1\t1\t\nAnn\tf3\t1\t\n");
    write("sequels.csv", "film,film\nf1,007\n");
    configure(
        "nodes: {film: {file: films.csv, name: title, text: [title, plot], time: year}},"
        "edges: {cast: {file: cast.tsv, from: Film, to: actor, weight: fee, time: signed},"
        "        sequel: {file: sequels.csv, from: film, to: film}}");
  }

  void configure(const std::string& data) { write("c.yaml", "data: {" + data + "}"); }
  Network read(const Strings& settings = {}, const KnownNodes* model = nullptr) {
    report = {};
    const Config::Data data = load_config({*this / "c.yaml", "", settings}).data;
    return model == nullptr ? read_network(data, {}, report) : look_up(*model, data, false, 1, report);
  }
  std::string error(const Strings& settings = {}, const KnownNodes* model = nullptr) {
    return input_error([&] { read(settings, model); });
  }
  Model train_with(const std::string& preset, const Strings& settings = {}) {
    Config config = small_config(preset, settings);
    config.data = load_config({*this / "c.yaml", "", settings}).data;
    return train({*cpu(), 1, report}, read_training_data(config, 1, report));
  }

  Recorder report;
};

/// Rows `a<i>,b<j>` for random i and j below 30, with i and j both odd or both even.
std::string random_edges(char a, char b, std::uint64_t seed) {
  Random random(RandomKey{seed});
  std::string text = "source,target\n";
  for (int edge = 0; edge < 120; ++edge) {
    const std::uint32_t from = random.below(30);
    text += fmt::format("{}{},{}{}\n", a, from, b, 2 * random.below(15) + from % 2);
  }
  return text;
}

/// Nodes `a0` to `a33`, of the years 2000 to 2003, whose texts go round `texts`.
std::string nodes_with(char a, const Strings& texts) {
  std::string text = "id,year,text\n";
  for (std::size_t i = 0; i < 34; ++i)
    text += fmt::format("{}{},{},{}\n", a, i, 2000 + i / 9, texts[i % texts.size()]);
  return text;
}

}  // namespace

TEST_CASE_METHOD(Tables, "tables become nodes, texts and edges with weights and times") {
  CHECK(table_outline(read()) ==
        "actor: Ann Bo\n"
        "film: f1=Red Sea@2001/red0/sea1/a2/sea1 007=Blue@2003/blue3/sky4 f3 |\n"
        "cast: f1>Bo@2001 007>Ann*2.5@2002 f3>Ann\n"
        "sequel: f1>007@2003\n");
  CHECK(report.warnings.empty());
  CHECK_THAT(report.notes, Contains("Read 3 nodes of type film, 2 of them with text"));
}

TEST_CASE_METHOD(Tables, "every row that is left out is counted") {
  write("films.csv", "id,title,year,plot\nf1,,,first\nf1,,,first\n007,NA,,\nTotal,,4002,\n");
  write("cast.tsv",
        "actor\tfilm\tfee\tsigned\nA\tf1\t1\t2001\nA\tf1\t1\t2002\nA\tf1\t1\t2001\na\tf1\t0\t\n\tf1\t1\t\n");
  write("sequels.csv", "from,to\nf1,f1\n");
  CHECK(table_outline(read()) == "actor: A a\nfilm: f1/first0 007 |\ncast: f1>A@2001 f1>A@2002\nsequel:\n");
  for (const char* cause : {"an earlier one has the same id", "another has the same ends, weight and time",
                            "the weight is zero", "one end is empty", "they join a node to itself"}) {
    CHECK_THAT(report.notes, Contains(std::string("  1 row left out: ") + cause));
  }
  CHECK_THAT(report.warnings, Contains("'A' and 'a'"));
  CHECK_THAT(report.notes, Contains("line 5 holds totals"));
  write("films.csv", "id,title,year,plot\nf1,,,first\nf1,,,second\n");
  CHECK_THAT(error(), Contains("films.csv:3: an earlier row has the id 'f1' too, with another text"));
}

TEST_CASE_METHOD(Tables, "a bad row stops the run with its line, or is skipped without a trace") {
  const auto [row, cause] = GENERATE(table<std::string, std::string>({
      {"Cy\tf9\t1\t", "the film 'f9' has no row in"},
      {"Cy\tf1\t-1\t", "a weight must be from 0 to 1e+12, not -1"},
      {"Cy\tf1\t\t", "the weight is empty"},
      {"Cy\tf1\tmuch\t", "'much' is not a number"},
      {"Cy\tf1\t1\t1/2/2001", "the time '1/2/2001' could have the day or the month first"},
      {"Cy\tf1", "the row has 2 cells, and the header has 4"},
      {"\"C\ny\"\tf1\t1\t", "an id may not hold a line break"},
  }));
  const std::string clean = table_outline(read());
  write("cast.tsv", read_file(*this / "cast.tsv") + row);
  CHECK_THAT(error(), Contains("cast.tsv:5: " + cause));
  CHECK(table_outline(read({"data.skip_bad=true"})) == clean);
  CHECK_THAT(report.warnings, Contains("skipped 1 bad record"));
}

TEST_CASE_METHOD(Tables, "a fault of a whole table, or of the config, names its remedy") {
  CHECK_THAT(error({"data.papers=p.jsonl"}), Contains("not both"));
  CHECK_THAT(error({"data.require_abstract=true"}), Contains("are for papers"));
  CHECK_THAT(error({"data.before=1990"}), Contains("no node within data.since and data.before"));
  CHECK_THAT(error({"data.before=2002", "data.nodes.film.time=", "data.edges.cast.time="}),
             Contains("need times"));
  write("films.csv", "All films\nid;title;plot\n");
  CHECK_THAT(
      error({"data.skip_bad=true"}),
      Contains("films.csv:2: the header has no column 'year'; it reads 'id', 'title', 'plot'. Name the "
               "column in data.nodes.film.time"));
  write("films.csv", "id,title,year,plot,plot\n");
  CHECK_THAT(error(), Contains("more than one column 'plot'"));
  write("films.csv", "\n");
  CHECK_THAT(error(), Contains("films.csv:1: the file is empty"));
}

TEST_CASE_METHOD(Tables, "a time is within the limits only if all of it is") {
  write("cast.tsv",
        "actor\tfilm\tfee\tsigned\nY\tf1\t1\t2002\nM\tf1\t1\t2002-05\nS\tf1\t1\t2001-12-31 23:59:59\n");
  const Network network = read({"data.before=2002-06-01"});
  CHECK(network.nodes[0].ids == Strings{"M", "S"});
  CHECK(network.nodes[1].ids == Strings{"f1"});
  CHECK(network.relations[0].edges[1].time < 2002);
  CHECK(table_outline(read({"data.since=2002"})) ==
        "actor:\nfilm: 007=Blue@2003/blue0/sky1 |\ncast:\nsequel:\n");
}

TEST_CASE_METHOD(Tables, "what comes after data.before changes no byte of the vectors") {
  configure(
      "nodes: {a: {file: a.csv, text: text, time: year}, b: {file: b.csv, text: text}},"
      "edges: {r: {file: r.csv, from: a, to: b}, s: {file: s.csv, from: a, to: c, time: when}}");
  const auto write_tables = [&](const Strings& later) {
    const auto with = [](std::string table, const std::string& rows) {
      return table.insert(table.find('\n') + 1, rows);
    };
    write("a.csv", with(nodes_with('a', {"red sea", "blue sky"}), later[0]));
    write("b.csv", with(nodes_with('b', {"one two", "three"}), later[1]));
    write("r.csv", with(random_edges('a', 'b', 1), later[2]));
    write("s.csv", with("a,c,when\na0,c0,2001\na1,c1,2002\n", later[3]));
  };
  write_tables({"", "", "", ""});
  const Model without = train_with("fast", {"data.before=2010"});
  write_tables({"late,2010,sky new\na5,2011,again\n", "later,,three novel\n", "late,later\nlate,b33\n",
                "a0,c9,2010\na0,c1,2012\nlate,c8,2001\n"});
  const Model with = train_with("fast", {"data.before=2010"});
  CHECK(with.vocabulary.words == without.vocabulary.words);
  CHECK(with.nodes[1].ids == without.nodes[1].ids);
  CHECK(with.vectors == without.vectors);
}

TEST_CASE_METHOD(Tables, "new records may name the model's nodes, and nodes with no record") {
  const Network old = read({"data.before=2002"});
  KnownNodes old_nodes(old);
  const KnownNodes* const known = &old_nodes;
  CHECK(
      table_outline(read({"data.since=2002"}, known)) ==
      "actor: Ann\nfilm: 007=Blue@2003/blue0/sky1 | f1@2001\ncast: 007>Ann*2.5@2002\nsequel: f1>007@2003\n");

  write("new.csv", "id,film\nnew,f1\nnewer,unseen\n");
  configure("nodes: {FILM: {file: new.csv}}");
  CHECK(table_outline(read({}, known)) == "film: new newer |\n");
  CHECK(table_outline(read({"data.edges.sequel={file: " + (*this / "new.csv").string() +
                            ", from: film, to: film, columns: [film, id]}"},
                           known)) == "film: new newer | f1@2001 unseen\nsequel: f1>new@2001 unseen>newer\n");
  configure("edges: {cast: {file: new.csv, from: film, to: actor, columns: [film, id]}}");
  CHECK(table_outline(read({}, known)) ==
        "actor: new newer\nfilm: f1@2001 unseen\ncast: f1>new@2001 unseen>newer\n");
  configure("nodes: {f: {file: new.csv}}");
  CHECK(error({}, known) == "the model has no node type 'f'; its types are actor, film");
}

TEST_CASE("one table in memory can give both nodes and edges") {
  Config config = parse_config(
      "data: {nodes: {n: {file: x}}, edges: {r: {file: x, from: n, to: tag, columns: [id, tag]}}}");
  Reporter quiet;
  config.data.in_memory = {{"x", "id,tag\na,t\nb,\n"}};
  CHECK(table_outline(read_tables(config.data, 1, nullptr, quiet)) == "n: a b |\ntag: t\nr: a>t\n");
}

TEST_CASE_METHOD(Tables, "networks of any shape train under every preset, and load again") {
  write("a.csv", nodes_with('a', {"red sea", "blue sky", ""}));
  write("b.csv", nodes_with('b', {"one two", "three sky"}));
  write("aa.csv", random_edges('a', 'a', 1) + "a1,a1\n");
  write("ab.csv", random_edges('a', 'b', 2));
  write("ba.csv", random_edges('b', 'a', 3));
  write("none.csv", "from,to\n");
  const std::string edges =
      "edges: {aa: {file: aa.csv, from: a, to: a}, ab: {file: ab.csv, from: a, to: b},"
      "        ba: {file: ba.csv, from: b, to: a}, none: {file: none.csv, from: b, to: c}}";
  const auto [data, text_types] = GENERATE_COPY(table<std::string, std::vector<TypeId>>({
      {"edges: {aa: {file: aa.csv, from: a, to: a}}", {}},
      {edges, {}},
      {"nodes: {a: {file: a.csv, text: text, time: year}, b: {file: b.csv, text: text}}, " + edges, {0, 1}},
  }));
  const std::string preset =
      GENERATE("default", "fast", "paper", "deepwalk", "node2vec", "metapath2vec", "line");
  INFO(preset << ' ' << data);
  configure(data);
  const Model model = train_with(preset);
  CHECK(model.text_types == (model.config.encodes() ? text_types : std::vector<TypeId>{}));
  for (Index node = 0; node < model.vectors.rows(); ++node)
    REQUIRE(cosine(model.vectors.row(node), model.vectors.row(node)) == Approx(1));
  CHECK_THAT(report.notes + report.warnings, !Contains("paper") && !Contains("no meta-path visits"));
  save_model(model, *this / "model");
  CHECK(load_model(*this / "model").config.walks.metapaths == model.config.walks.metapaths);
}

TEST_CASE_METHOD(Tables,
                 "a network with no edges is refused, and a type that no walk visits is pointed out") {
  train_with("paper", {"walks.metapaths=[[film, sequel>, film]]"});
  CHECK_THAT(report.warnings, Contains("no meta-path visits the type actor"));
  configure("nodes: {film: {file: films.csv}}");
  CHECK(input_error([&] { train_with("fast"); }) ==
        "the data has no edges to learn from: data.edges gives none");
}

TEST_CASE_METHOD(Tables, "carl_search finds texts in scripts with no spaces by a part of them") {
  const auto [even, odd, query] = GENERATE(table<std::string, std::string, std::string>({
      {"科学家研究宇宙中的恒星", "厨师在餐厅准备晚饭", "这家餐厅的厨师"},
      {"科学者は宇宙の星を研究する", "シェフがレストランで夕食を作る", "ﾚｽﾄﾗﾝの夕食"},
      {"นักวิทยาศาสตร์ศึกษาดวงดาว", "พ่อครัวทำอาหารเย็น", "อาหารเย็น"},
  }));
  write("a.csv", nodes_with('a', {even, odd}));
  write("ab.csv", random_edges('a', 'b', 4));
  configure("nodes: {a: {file: a.csv, name: text, text: text}}, edges: {ab: {file: ab.csv, from: a, to: b}}");
  save_model(train_with("default"), *this / "model");
  const std::string command = fmt::format("'{}/carl_search' '{}' --text '{}' -k 10 >'{}'", CARL_BIN_DIR,
                                          (*this / "model").string(), query, (*this / "found").string());
  REQUIRE(std::system(command.c_str()) == 0);  // NOLINT(bugprone-command-processor): as a user runs it
  CHECK_THAT(read_file(*this / "found"), Contains(odd) && !Contains(even));
}

TEST_CASE("the movies have their published counts", "[.][real]") {
  const Folder folder;
  for (const char* name : {"films.tsv.gz", "cast.tsv.gz", "genres.tsv.gz"}) {
    const auto path = std::filesystem::absolute(real_data("movies") / name);
    std::filesystem::create_symlink(path, folder / name);
  }
  const auto file = folder.write("movies.yaml", read_file(CARL_SOURCE_DIR "/examples/movies.yaml"));
  Reporter quiet;
  const Network all = read_network(load_config({file, "", {}}).data, {}, quiet);
  CHECK(std::tuple(all.types.count(0), all.types.count(1), all.types.count(2)) ==
        std::tuple(27916, 33683, 40));
  CHECK(std::tuple(all.relations[0].edges.size(), all.relations[1].edges.size()) ==
        std::tuple(128661U, 61348U));
  const Network early = read_network(load_config({file, "", {"data.before=2018"}}).data, {}, quiet);
  CHECK(std::tuple(early.types.count(0), early.types.count(1)) == std::tuple(25989, 32064));
}

TEST_CASE_METHOD(Tables, "an edge list needs no settings, whatever its comments, separator and header") {
  configure("edges: {link: {file: links, from: node, to: node}}");
  const std::string expected = "node: 3 1 2\nlink: 3>1 1>2 2>3\n";
  for (const char* text :
       {"3 1\n1 2\n2 3\n", "# Nodes: 3\r\n# FromNodeId\tToNodeId\r\n3\t1\r\n1\t2\r\n# more\r\n2\t3\r\n",
        "% sym\n 3  1\n 1  2\n 2  3", "3,1\n1,2\n\n2,3\n", "source target\n3 1\n1 2\n2 3\n",
        "3 1 {}\n1 2 {}\n2 3 {}\n"}) {
    CAPTURE(text);
    write("links", text);
    CHECK(table_outline(read()) == expected);
    CHECK(table_outline(read({"data.edges.link.columns=[1, 2]"})) == expected);
  }
  write("links", "Ann\tBo\nCy\tDi\n");
  CHECK_THAT(error(), Contains("columns=[1,2] if the table has no header"));
  CHECK(table_outline(read({"data.edges.link.columns=[2, 1]"})) ==
        "node: Bo Ann Di Cy\nlink: Bo>Ann Di>Cy\n");
}

TEST_CASE_METHOD(Tables, "real edge lists give their listed counts", "[.][real]") {
  // The karate club's list has one of its 78 lines twice.
  const auto [name, edges, nodes] = GENERATE(
      table<std::string, int, int>({{"snap-comments.txt", 2000, 918}, {"edges-spaces.edgelist", 77, 34}}));
  configure(fmt::format("edges: {{link: {{file: '{}', from: node, to: node}}}}",
                        (real_data("more-formats") / name).string()));
  const Network network = read();
  CHECK(std::ssize(network.relations[0].edges) == edges);
  CHECK(network.types.nodes() == nodes);
}
